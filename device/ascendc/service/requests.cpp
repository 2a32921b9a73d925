// A card passes requests through the system workspace, and answers with cross-core flags. Here both
// are gates of their own, with the latency of such a flag.
#include "device/ascendc/service/requests.h"

#include <algorithm>
#include <array>
#include <list>
#include <utility>
#include <vector>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/order/observer.h"
#include "shmsim/ascendc/matmul/calls.h"

namespace shmsim::ascendc {
namespace {

using matmul::Ticket;

constexpr std::uint32_t kClients = 2;
constexpr std::uint32_t kCopyStagingBuffer = matmul::kStagingBuffers - 1;

// With neither a request nor a copy, it says that the client has ended.
struct Message {
  std::uint32_t client;
  const abi::SourceSite* site;
  const abi::CallChain* callers;
  std::vector<std::byte> request = {};
  std::function<void()> copy = {};
};

struct Mailbox {
  Gate arrivals;
  std::list<Message> messages;  // In the order of their arrival.
  std::size_t seen = 0;         // So many of them the server has waited for.
  std::array<Gate, kClients> replies;
  std::array<bool, kClients> has_left{};  // Without ever having registered.
  std::uint32_t lent_l1_start = UINT32_MAX;
};

// Each core of the pair has one.
struct Link {
  ~Link();

  std::shared_ptr<Mailbox> mailbox;
  Core* awaited = nullptr;  // A vector core that has yet to register.
  bool is_open = false;
  // A client's.
  std::uint64_t promised = 0;
  std::uint64_t received = 0;
  Ticket last_staged_copy{};
  // The server's.
  std::array<bool, kClients> has_ended{};
  const abi::CallChain* own_callers = nullptr;
};

// Programs let a vector core that has no work return before it registers.
Link::~Link() {
  if (awaited == nullptr) {
    return;
  }
  mailbox->messages.push_back({awaited->registers().sub_block_index, nullptr, nullptr});
  mailbox->arrivals.set(awaited->agent().mark());
  if (Core* cube = awaited->partner(0)) {
    cube->parts().pipes.notify(awaited->agent().now());
  }
}

std::uint32_t count_clients(const Core& core) {
  const abi::KernelType type = core.launch().kernel->type;
  return type == abi::KernelType::mix_1_2 ? 2 : type == abi::KernelType::mix_1_1 ? 1 : 0;
}

// The cores of a pair start together, so whichever comes first finds all that have not ended.
Link& open_link(Core& core) {
  if (count_clients(core) == 0) {
    core.fail(FindingKind::api_misuse,
              core.type() == CoreType::cube
                  ? "registers a Matmul that serves vector cores, and the kernel has none; define "
                    "ASCENDC_CUBE_ONLY before including its header"
                  : "registers a Matmul, and the kernel has no cube core to run it");
  }
  Link& link = core.state<Link>();
  if (link.mailbox == nullptr) {
    link.mailbox = std::make_shared<Mailbox>();
    Core* cube = core.type() == CoreType::cube ? &core : core.partner(0);
    for (std::uint32_t client = 0; cube != nullptr && client < kClients; ++client) {
      Core* vector = cube->partner(client);
      cube->state<Link>().mailbox = link.mailbox;
      link.mailbox->has_left[client] = vector == nullptr;
      if (vector != nullptr) {
        vector->state<Link>().mailbox = link.mailbox;
        vector->state<Link>().awaited = vector;
      }
    }
  }
  link.awaited = nullptr;
  link.is_open = true;
  return link;
}

Link& client_link(Core& core) {
  if (!is_client(core)) {
    core.fail(FindingKind::api_misuse,
              "needs its cube core here, which serves it only in the scope of a REGIST_MATMUL_OBJ");
  }
  return core.state<Link>();
}

// Opens a gate of another core of the pair once the pipe has done its earlier work, after `arrive`.
template <typename Arrive>
void signal_partner(Core& core, Pipe pipe, std::uint32_t sub_block, Gate& gate, Arrive arrive) {
  core.spend(core.parts().issue_time);
  core.parts().polls.note_progress();
  core.parts().pipes.then(pipe, [&core, &gate, sub_block, arrive, site = core.site(),
                                 kept = core.state<Link>().mailbox](Agent& agent) {
    announce(&Observer::on_signal, agent, site);
    Milestone sent = agent.mark();
    sent.travel(core.device().timing().overhead(Overhead::cross_core_flag));
    arrive();
    gate.set(sent);
    if (Core* partner = core.partner(sub_block)) {
      partner->parts().pipes.notify(sent.time);
    }
  });
}

void pass_gate(Core& core, Gate& gate, const char* what) {
  core.spend(core.parts().issue_time);
  core.parts().polls.note_progress();
  const Gate::Ticket ticket = gate.take_ticket();
  core.parts().pipes.wait(Pipe::scalar, {&gate, ticket, Edge::cross_core, std::nullopt, what,
                                         static_cast<std::uint32_t>(ticket)});
}

Ticket post(Core& core, std::vector<std::byte> request, std::function<void()> copy,
            std::uint32_t replies) {
  Link& link = client_link(core);
  const abi::CoreRegisters& registers = core.registers();
  const Message message = {registers.sub_block_index, registers.site, registers.callers,
                           std::move(request), std::move(copy)};
  Mailbox& mailbox = *link.mailbox;
  signal_partner(core, Pipe::mte3, 0, mailbox.arrivals,
                 [&mailbox, message] { mailbox.messages.push_back(message); });
  return Ticket{link.promised += replies};
}

// The oldest message of a client that has not ended, or of that one.
Message take_message(Core& core, Link& link, std::int32_t client) {
  Mailbox& mailbox = *link.mailbox;
  auto message = mailbox.messages.begin();
  for (std::size_t index = 0;; ++index, ++message) {
    if (index == mailbox.seen) {
      pass_gate(core, mailbox.arrivals, "its vector cores' Matmul request");
      message = std::next(mailbox.messages.begin(), static_cast<long>(mailbox.seen++));
    }
    if (client == matmul::kAnyClient ? !link.has_ended[message->client]
                                     : std::cmp_equal(message->client, client)) {
      Message taken = std::move(*message);
      mailbox.messages.erase(message);
      --mailbox.seen;
      return taken;
    }
  }
}

}  // namespace

bool is_client(Core& core) { return core.type() == CoreType::vector && core.state<Link>().is_open; }
bool is_server(Core& core) { return core.type() == CoreType::cube && core.state<Link>().is_open; }

std::uint32_t& lent_l1_start(Core& core) { return core.state<Link>().mailbox->lent_l1_start; }

void ask_server_to_copy(Core& core, FunctionRef<void(Operand)> stage,
                        std::function<void(Operand)> copy) {
  Link& link = client_link(core);
  const Operand staged = matmul::staging_buffer(kCopyStagingBuffer);
  matmul::await_reply(link.last_staged_copy);
  stage(staged);
  link.last_staged_copy = post(core, {}, std::bind_front(std::move(copy), staged), 1);
}

void ask_server_to_copy(Core& core, Operand from, std::uint64_t bytes,
                        std::function<void(Operand)> copy) {
  if (space_of(core, from.position) == Space::ub) {
    ask_server_to_copy(core, [&](Operand gm) { matmul::stage(gm, from, bytes); }, std::move(copy));
  } else {
    post(core, {}, std::bind_front(std::move(copy), from), 1);
  }
}

namespace matmul {

void begin_requests() { open_link(Core::current()); }

void end_requests() {
  Core& core = Core::current();
  post(core, {}, {}, 0);
  core.state<Link>().is_open = false;
}

Ticket post_request(const void* request, std::uint32_t bytes, std::uint32_t replies) {
  const auto* first = static_cast<const std::byte*>(request);
  return post(Core::current(), {first, first + bytes}, {}, replies);
}

void await_reply(Ticket ticket) {
  Core& core = Core::current();
  for (Link& link = core.state<Link>(); link.received < raw(ticket); ++link.received) {
    pass_gate(core, link.mailbox->replies[core.registers().sub_block_index],
              "its cube core's Matmul reply");
  }
}

void begin_serving() {
  Core& core = Core::current();
  Link& link = open_link(core);
  link.has_ended = link.mailbox->has_left;
  link.own_callers = core.registers().callers;
}

std::int32_t take_request(void* into, std::uint32_t bytes, std::int32_t client) {
  Core& core = Core::current();
  Link& link = core.state<Link>();
  abi::CoreRegisters& registers = core.registers();
  while (client == kAnyClient ? std::ranges::count(link.has_ended, false) != 0
                              : !link.has_ended.at(client)) {
    const Message message = take_message(core, link, client);
    if (message.request.empty() && !message.copy) {
      link.has_ended[message.client] = true;
      continue;
    }
    registers.site = message.site;
    registers.callers = message.callers;
    if (!message.copy) {
      std::memcpy(into, message.request.data(),
                  std::min<std::size_t>(bytes, message.request.size()));
      return static_cast<std::int32_t>(message.client);
    }
    core.order(Pipe::mte1, Pipe::mte2);
    core.barrier(Pipe::mte2);
    message.copy();
    core.order(Pipe::mte2, Pipe::mte1);
    core.order(Pipe::mte2, Pipe::fixpipe);
    reply(static_cast<std::int32_t>(message.client));
  }
  registers.callers = link.own_callers;
  return kNoClient;
}

void reply(std::int32_t client) {
  Core& core = Core::current();
  signal_partner(core, Pipe::fixpipe, client, core.state<Link>().mailbox->replies.at(client),
                 [] {});
}

}  // namespace matmul
}  // namespace shmsim::ascendc
