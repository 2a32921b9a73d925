#include "device/memory/port.h"

#include <array>
#include <bit>
#include <cstring>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/host/machine.h"
#include "device/job/board.h"
#include "device/order/observer.h"
#include "device/os/move_bytes.h"

namespace shmsim {
namespace {

void wake_watchers(const Stripe::Watchers& watchers, Fabric* fabric, Time time) {
  if (fabric == nullptr) {
    machine().parking.suspect_change();
    return;
  }
  for (std::uint32_t word = 0; word < watchers.size(); ++word) {
    for (std::uint64_t bits = watchers[word]; bits != 0; bits &= bits - 1) {
      for (std::uint32_t pe = word * 64 + std::countr_zero(bits); pe < fabric->members();
           pe += Stripe::kWatcherBits) {
        machine().coordinator.tell_of_write(fabric->board(), PeId{pe}, time);
      }
    }
  }
}

// Changes a piece that lies in one stripe. The stamp is in place before a reader can see the bytes.
template <typename Change>
void write_piece(const Place& place, GmRange piece, const Stamp& stamp, Change change) {
  Stripe& stripe = place.bank->stripe(piece.start);
  if (place.fabric != nullptr) {
    stripe.lock();
  }
  change(place.data);
  place.bank->stamps.stamp(piece, stamp);
  const bool is_watched = stripe.is_watched(piece);
  const Stripe::Watchers watchers = is_watched ? stripe.take_watchers() : Stripe::Watchers{};
  if (place.fabric != nullptr) {
    stripe.unlock();
  }
  if (is_watched) {
    wake_watchers(watchers, place.fabric, stamp.time);
  }
}

// Copies into one stripe without locking the source, as two such copies could wait for each other.
// Returns false if the source changed meanwhile.
bool try_shared_copy(const Place& target, GmRange piece, const Place& source, GmAddress from,
                     const Stamp& stamp, MoveBytes move) {
  const Stripe* locked = target.fabric != nullptr ? &target.bank->stripe(piece.start) : nullptr;
  const Stripe& first = source.bank->stripe(from);
  const Stripe& last = source.bank->stripe(from + (piece.bytes - 1));
  const std::uint32_t first_version = first.quiet_version() + (&first == locked ? 1 : 0);
  const std::uint32_t last_version = last.quiet_version() + (&last == locked ? 1 : 0);
  bool whole = false;
  write_piece(target, piece, stamp, [&](std::byte* data) {
    move(data, source.data, piece.bytes);
    whole = first.still_at(first_version) && last.still_at(last_version);
  });
  return whole;
}

}  // namespace

std::byte* Port::local(Space space, LocalAddress address) const {
  return agent_.core()->buffer(space) + raw(address);
}

void Port::read(void* into, GmAddress from, std::uint64_t bytes) {
  from = memory_.unaliased(from);
  const Place place = memory_.place_of(from);
  if (place.fabric == nullptr) {
    std::memcpy(into, place.data, bytes);
  } else {
    memory_.peek(into, {from, bytes});
  }
  place.bank->stamps.find({from, bytes}, std::max(start_, latest_read_.time), latest_read_);
}

void Port::read_private(void* into, const Window& window, GmRange from) {
  std::memcpy(into, window.backing + (from.start - window.range.start), from.bytes);
  memory_.private_bank().stamps.find(from, std::max(start_, latest_read_.time), latest_read_);
}

void Port::write(GmAddress to, const void* from, std::uint64_t bytes) {
  to = memory_.unaliased(to);
  for_each_stripe_piece({to, bytes}, [&](GmRange piece) {
    write_piece(memory_.place_of(piece.start), piece, own_stamp(), [&](std::byte* data) {
      std::memmove(data, static_cast<const std::byte*>(from) + (piece.start - to), piece.bytes);
    });
  });
}

void Port::copy(GmAddress to, GmAddress from, std::uint64_t bytes, std::uint64_t whole_bytes) {
  const MoveBytes move = mover_for(std::max(bytes, whole_bytes));
  to = memory_.unaliased(to);
  from = memory_.unaliased(from);
  for_each_stripe_piece({to, bytes}, [&](GmRange piece) {
    const GmRange read_range{from + (piece.start - to), piece.bytes};
    const Place source = memory_.place_of(read_range.start);
    source.bank->stamps.find(read_range, std::max(start_, latest_read_.time), latest_read_);
    const Place target = memory_.place_of(piece.start);
    if (source.fabric == nullptr) {
      write_piece(target, piece, own_stamp(),
                  [&](std::byte* data) { move(data, source.data, piece.bytes); });
    } else if (!try_shared_copy(target, piece, source, read_range.start, own_stamp(), move)) {
      static std::array<std::byte, Stripe::kBytes> bounce;
      read(bounce.data(), read_range.start, piece.bytes);
      write(piece.start, bounce.data(), piece.bytes);
    }
  });
}

void Port::update(GmRange range, Change change) {
  range.start = memory_.unaliased(range.start);
  for_each_stripe_piece(range, [&](GmRange piece) {
    write_piece(memory_.place_of(piece.start), piece, own_stamp(), [&](std::byte* data) {
      memory_.find_stamp(piece, std::max(start_, latest_read_.time), latest_read_);
      change(data, piece.start - range.start, piece.bytes);
    });
  });
}

Time Port::done() const {
  // The bytes were there at the stamp's time, and have only the way back left to go.
  return latest_read_.time > start_ ? std::max(done_, latest_read_.time + (done_ - start_) / 2)
                                    : done_;
}

Stamp Port::own_stamp() const { return {done(), machine().pe.value_or(PeId{}), agent_.name()}; }

void apply_announced(Agent& agent, const Operation& operation, const Charge& charge, Time start,
                     EffectRef effect) {
  if (Core* core = agent.core()) {
    core->parts().polls.note(operation);
  }
  if (agent.observed()) [[unlikely]] {
    for (const auto& observer : observers()) {
      observer->on_operation_begin(agent, operation);
    }
  }
  Port port(machine().memory, agent, start, charge.done);
  machine().operation_site = operation.site;
  effect(port);
  machine().operation_site = Site();
  const Duration waited = port.done() - charge.done;
  agent.occupy(charge.released + waited, port.done());
  if (agent.observed()) [[unlikely]] {
    const Outcome outcome{start + waited, port.done(), charge.l2_hit_bytes, charge.l2_miss_bytes,
                          port.latest_read()};
    for (const auto& observer : observers()) {
      observer->on_operation_end(agent, operation, outcome);
    }
  }
}

void perform(Agent& agent, Device& device, Operation& operation, EffectRef effect) {
  Machine& here = machine();
  const Time start = agent.free_at();
  here.scheduler.pace(start);
  for (Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      access.extent.start = raw(here.memory.unaliased(GmAddress{access.extent.start}));
      access.home = here.memory.home_of(GmAddress{access.extent.start});
    }
  }
  const AgentKind kind = agent.name().kind;
  const auto pause = [&](Time time) {
    here.scheduler.forgo_lead();
    here.scheduler.pace(time);
  };
  const Charge charge = kind == AgentKind::pipe
                            ? device.timing().charge(kind, operation, start)
                            : device.timing().charge_in_pieces(kind, operation, start, pause);
  here.scheduler.share_after(charge.released - start);
  apply_announced(agent, operation, charge, start, effect);
}

}  // namespace shmsim
