#include "runtime/hccl/channels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "device/core/perform.h"
#include "device/findings/finding.h"
#include "device/memory/fabric.h"

namespace shmsim::hccl {
namespace {

constexpr std::uint64_t kSlots = 2;
constexpr std::uint64_t kWordBytes = 512;  // A write wakes those who watch its block.

// What a sender writes behind a chunk.
struct Label {
  std::uint64_t chunks;  // Of this pair so far.
  std::uint64_t message_bytes;
};

std::uint64_t slot_bytes_for(std::uint32_t ranks) {
  return std::clamp(round_down(8 * kMiB / ranks, 4 * kKiB), 16 * kKiB, 512 * kKiB);
}

std::uint64_t pair_bytes(std::uint64_t slot_bytes) {
  return kSlots * (slot_bytes + kWordBytes) + kWordBytes;
}

Operation operation_in(const HostCall& call) {
  Operation operation(call.name, Pipe::scalar);
  operation.site = call.site;
  return operation;
}

void move_data(Agent& agent, const HostCall& call, GmRange to, GmAddress from,
               const Reduction* reduction) {
  if (to.bytes == 0 || to.start == from) {
    return;
  }
  Operation operation = operation_in(call);
  operation.reads(GmRange{from, to.bytes})
      .touch(Space::gm, reduction != nullptr ? AccessMode::update : AccessMode::write,
             Extent::contiguous(raw(to.start), to.bytes));
  perform(agent, *agent.device(), operation, [&](Port& port) {
    if (reduction == nullptr) {
      return port.copy(to.start, from, to.bytes);
    }
    std::vector<std::byte> total(to.bytes);
    std::vector<std::byte> operand(to.bytes);
    port.read(total.data(), to.start, to.bytes);
    port.read(operand.data(), from, to.bytes);
    reduction->apply(total, operand.data());
    port.write(to.start, total.data(), to.bytes);
  });
}

template <typename Word>
void signal(Agent& agent, const HostCall& call, GmAddress to, const Word& word) {
  agent.advance_to(agent.now());  // It does not overtake the data.
  Operation operation = operation_in(call);
  operation.writes(GmRange{to, sizeof word}).signals = true;
  perform(agent, *agent.device(), operation,
          [&](Port& port) { port.write(to, &word, sizeof word); });
}

GmRange piece_of(GmRange whole, std::uint64_t done, std::uint64_t most) {
  return {whole.start + done, std::min(whole.bytes - done, most)};
}

}  // namespace

// In the owner's part: what the other has sent, and how many of the owner's chunks it has taken.
struct Channels::Place {
  GmAddress data;
  GmAddress label;
  GmAddress taken;
};

std::uint64_t Channels::bytes_per_rank(std::uint32_t ranks) {
  return ranks * pair_bytes(slot_bytes_for(ranks));
}

Channels::Channels(const Window& window, std::uint64_t offset)
    : window_(window),
      offset_(offset),
      self_(raw(window.fabric->self())),
      slot_bytes_(slot_bytes_for(window.fabric->members())) {}

Channels::Place Channels::place(std::uint32_t owner, std::uint32_t other,
                                std::uint64_t chunk) const {
  const GmAddress pair =
      window_.range.start + owner * window_.stride + offset_ + other * pair_bytes(slot_bytes_);
  const GmAddress slot = pair + kWordBytes + chunk % kSlots * (slot_bytes_ + kWordBytes);
  return {slot, slot + slot_bytes_, pair};
}

std::uint32_t Channels::number_of(std::uint32_t rank) const {
  return raw(window_.fabric->member(PeId{rank}).number);
}

void Channels::await_taken(Agent& queue, const HostCall& call, std::uint32_t rank,
                           std::uint64_t chunks) {
  const auto words = [&] {
    return fmt::format("waiting in {} for PE {} to receive", call.name, number_of(rank));
  };
  wait_for_memory(queue, *queue.device(), {place(self_, rank, 0).taken, sizeof chunks},
                  {call.site, words}, [&](std::span<const std::byte> bytes) {
                    std::uint64_t taken = 0;
                    std::memcpy(&taken, bytes.data(), sizeof taken);
                    return taken >= chunks;
                  });
}

// An empty message has one chunk too, so that its receiver learns its length.
void Channels::send(Agent& queue, const HostCall& call, const Message& message) {
  std::uint64_t& sent = pairs_[message.rank].chunks_sent;
  for (std::uint64_t done = 0; done == 0 || done < message.data.bytes; done += slot_bytes_) {
    if (done >= kSlots * slot_bytes_) {
      await_taken(queue, call, message.rank, sent + 1 - kSlots);
    }
    const Place slot = place(message.rank, self_, sent);
    const GmRange piece = piece_of(message.data, done, slot_bytes_);
    move_data(queue, call, {slot.data, piece.bytes}, piece.start, nullptr);
    signal(queue, call, slot.label, Label{++sent, message.data.bytes});
  }
  await_taken(queue, call, message.rank, sent);
}

void Channels::receive_chunk(Agent& agent, const HostCall& call, const Message& message,
                             GmRange piece, const Reduction* reduction) {
  std::uint64_t& received = pairs_[message.rank].chunks_received;
  const Place slot = place(self_, message.rank, received);
  const auto words = [&] {
    return fmt::format("waiting in {} for PE {} to send", call.name, number_of(message.rank));
  };
  Label label{};
  wait_for_memory(agent, *agent.device(), {slot.label, sizeof label}, {call.site, words},
                  [&](std::span<const std::byte> bytes) {
                    std::memcpy(&label, bytes.data(), sizeof label);
                    return label.chunks > received;
                  });
  if (label.message_bytes != message.data.bytes) {
    fail(FindingKind::collective_mismatch, call.site,
         fmt::format("in {}, PE {} expects {} bytes from PE {}, which sends {}", call.name,
                     number_of(self_), message.data.bytes, number_of(message.rank),
                     label.message_bytes));
  }
  move_data(agent, call, piece, slot.data, reduction);
  signal(agent, call, place(message.rank, self_, 0).taken, ++received);
}

void Channels::exchange(Agent& agent, const HostCall& call, const Exchange& exchange) {
  for (const Message& message : exchange.sent) {
    if (message.rank != self_) {
      std::optional<CommandQueue>& sender = pairs_[message.rank].sender;
      if (!sender) {
        sender.emplace(AgentName{.kind = AgentKind::hccl, .index = 1 + message.rank},
                       *agent.device());
      }
      sender->submit(agent, {call.name, call.site,
                             [this, call, message](Agent& queue) { send(queue, call, message); }});
      sender->hurry();
    }
  }

  // A chunk from each rank in turn keeps all links busy. One rank's messages come in their order.
  struct Progress {
    const Message* message;
    std::uint64_t done = 0;
  };
  std::vector<Progress> open;
  for (const Message& message : exchange.received) {
    open.push_back({&message});
  }
  for (auto own = exchange.sent.begin(); !open.empty();) {
    std::set<std::uint32_t> served;
    for (auto& [message, done] : open) {
      if (!served.insert(message->rank).second) {
        continue;
      }
      const GmRange piece = piece_of(message->data, done, slot_bytes_);
      if (message->rank != self_) {
        const bool combines = exchange.reduction && message != exchange.received.data();
        receive_chunk(agent, call, *message, piece, combines ? &*exchange.reduction : nullptr);
      } else {
        own = std::ranges::find(own, exchange.sent.end(), self_, &Message::rank);
        move_data(agent, call, piece, own->data.start + done, nullptr);
        own += done + slot_bytes_ >= message->data.bytes ? 1 : 0;
      }
      done += slot_bytes_;
    }
    std::erase_if(open, [](const Progress& one) {
      return one.done != 0 && one.done >= one.message->data.bytes;
    });
  }

  for (const Message& message : exchange.sent) {
    if (message.rank != self_) {
      pairs_[message.rank].sender->drain(agent, call.site);
    }
  }
  agent.advance_to(agent.now());
}

}  // namespace shmsim::hccl
