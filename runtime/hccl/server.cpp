// The Hccl class of kernels. The server runs a kernel's tasks in the order of their handles, each
// repeat once it has been committed, and counts the repeats in GM, where the cores wait for them.
#include <fmt/core.h>

#include <cstring>
#include <map>

#include "device/core/core.h"
#include "runtime/hccl/communicator.h"

namespace shmsim::hccl {
namespace {

constexpr std::size_t kMostTasks = 63;

// One kernel's dealings with one server.
struct Session {
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    if (!tasks.empty() && !is_finalized) {
      report(
          FindingKind::api_misuse, Gravity::certain, tasks.front().call.site,
          "the kernel ends without Hccl::Finalize, for which a card's server would wait for ever");
    }
  }

  struct Task {
    HostCall call;
    std::vector<Collective> repeats;
    std::uint32_t committed = 0;
    std::uint32_t handed_over = 0;
  };

  std::shared_ptr<Communicator> communicator;
  std::uint64_t count_at_start = 0;
  std::vector<Task> tasks;
  std::size_t next_task = 0;
  bool is_finalized = false;
};

// One core's view of a task.
struct Ticket {
  Kind kind;
  std::uint64_t count_before;
  std::uint32_t repeats;
  std::uint32_t committed = 0;
  std::uint32_t awaited = 0;
};

Session& session_for(const void* context) {
  Core& core = Core::current();
  Session& session = core.launch_state().get<std::map<const void*, Session>>()[context];
  if (!session.communicator) {
    const auto found =
        std::ranges::find(Communicator::all(), gm_address(context), &Communicator::context);
    if (found == Communicator::all().end()) {
      core.fail(FindingKind::api_misuse,
                context == nullptr
                    ? "uses an Hccl object without a context: call InitV2, and name the group in "
                      "the operator's definition"
                    : "uses an Hccl object whose context is not that of a live communicator");
    }
    session.communicator = *found;
    session.count_at_start = (*found)->handed_to_server;
  }
  return session;
}

std::vector<Ticket>& tickets_for(const void* context) {
  return Core::current().state<std::map<const void*, std::vector<Ticket>>>()[context];
}

Ticket& ticket_for(Client client, std::int8_t handle) {
  std::vector<Ticket>& tickets = tickets_for(client.context);
  if (handle < 0 || static_cast<std::size_t>(handle) >= tickets.size()) {
    Core::current().fail(FindingKind::api_misuse,
                         fmt::format("uses the HCCL handle {}, which it has not prepared", handle));
  }
  return tickets[handle];
}

void hand_over(Session& session) {
  Core& core = Core::current();
  Communicator& communicator = *session.communicator;
  for (; session.next_task < session.tasks.size(); ++session.next_task) {
    Session::Task& task = session.tasks[session.next_task];
    for (; task.handed_over < task.committed; ++task.handed_over) {
      const auto run = [&communicator, call = task.call, count = ++communicator.handed_to_server,
                        collective = std::move(task.repeats[task.handed_over])](Agent& server) {
        communicator.run(server, call, collective);
        const GmRange word{communicator.server_count(), sizeof count};
        Operation signal(call.name, Pipe::scalar);
        signal.site = call.site;
        signal.writes(word).signals = true;
        perform(server, communicator.device(), signal,
                [&](Port& port) { port.write(word.start, &count, word.bytes); });
      };
      communicator.server().submit(core.agent(), {task.call.name, task.call.site, run});
    }
    if (task.handed_over < task.repeats.size()) {
      break;
    }
  }
}

void await_count(const Session& session, std::uint64_t count, FunctionRef<std::string()> words) {
  session.communicator->server().hurry();
  Core::current().wait_until({session.communicator->server_count(), sizeof count}, words,
                             [&](std::span<const std::byte> bytes) {
                               std::uint64_t finished = 0;
                               std::memcpy(&finished, bytes.data(), sizeof finished);
                               return finished >= count;
                             });
}

}  // namespace

void refuse(const char* why) { Core::current().fail(FindingKind::api_misuse, why); }

std::int8_t prepare(Client client, const Request& request, std::uint32_t repeats) {
  Core& core = Core::current();
  Session& session = session_for(client.context);
  std::vector<Ticket>& tickets = tickets_for(client.context);
  if (repeats == 0 || tickets.size() == kMostTasks) {
    refuse(repeats == 0 ? "prepares a collective with a repeat of 0"
                        : "prepares more than 63 collectives for one communicator");
  }
  if (client.leads && session.tasks.size() == tickets.size()) {
    Session::Task& task = session.tasks.emplace_back();
    task.call = {name_of(request.kind), core.site()};
    try {
      for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
        task.repeats.push_back(plan_collective(request, session.communicator->rank(),
                                               session.communicator->ranks(), repeat));
      }
    } catch (const Refusal& refusal) {
      core.fail(FindingKind::api_misuse,
                fmt::format("prepares {}, but {}", task.call.name, refusal.why));
    }
  }
  tickets.push_back({request.kind,
                     tickets.empty() ? session.count_at_start
                                     : tickets.back().count_before + tickets.back().repeats,
                     repeats});
  return static_cast<std::int8_t>(tickets.size() - 1);
}

void commit(Client client, std::int8_t handle) {
  Ticket& ticket = ticket_for(client, handle);
  if (++ticket.committed > ticket.repeats) {
    refuse("commits a collective more often than its repeat");
  }
  if (client.leads) {
    Session& session = session_for(client.context);
    session.tasks[handle].committed = std::max(session.tasks[handle].committed, ticket.committed);
    hand_over(session);
  }
}

void wait(Client client, std::int8_t handle) {
  Ticket& ticket = ticket_for(client, handle);
  if (++ticket.awaited > ticket.repeats) {
    refuse("waits for a collective more often than its repeat");
  }
  const Session& session = session_for(client.context);
  const std::uint64_t count = ticket.count_before + ticket.awaited;
  await_count(session, count, [&] {
    return fmt::format("waiting for turn {} of its {}{}", ticket.awaited, name_of(ticket.kind),
                       session.communicator->handed_to_server < count
                           ? ", which the core that works for Hccl has not committed"
                           : "");
  });
}

std::int32_t query(Client client, std::int8_t handle) {
  const Ticket& ticket = ticket_for(client, handle);
  Communicator& communicator = *session_for(client.context).communicator;
  communicator.server().hurry();
  std::uint64_t finished = 0;
  Core::current().load(&finished, communicator.server_count(), sizeof finished,
                       {.bypass_cache = true, .signals = true});
  return static_cast<std::int32_t>(
      std::clamp(finished, ticket.count_before, ticket.count_before + ticket.repeats) -
      ticket.count_before);
}

void finalize(Client client) {
  const std::vector<Ticket>& tickets = tickets_for(client.context);
  if (client.leads && !tickets.empty()) {
    Session& session = session_for(client.context);
    await_count(session, tickets.back().count_before + tickets.back().repeats, [&] {
      return session.next_task < session.tasks.size()
                 ? fmt::format("waiting in Finalize for its {}, which is not committed in full",
                               session.tasks[session.next_task].call.name)
                 : std::string("waiting in Finalize for its collectives");
    });
    session.is_finalized = true;
  }
}

std::uint8_t* window(const void* context, std::uint32_t rank, bool output) {
  const Communicator& communicator = *session_for(context).communicator;
  return rank < communicator.ranks() ? static_cast<std::uint8_t*>(to_pointer(communicator.window(
                                           rank, output ? WindowKind::output : WindowKind::input)))
                                     : nullptr;
}

}  // namespace shmsim::hccl
