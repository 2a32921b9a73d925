#include "interposed/mpi_order.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "device/settings/settings.h"
#include "observers/checker/message_order.h"

namespace shmsim::mpi_order {
namespace {

namespace library = bootstrap::mpi;
using checker::MessageLabel;
using checker::MessageOrder;

enum class Use : std::uint8_t { collective, message };

struct Communicator {
  std::vector<int> peers;  // Their ranks in the world; of the other group, if it has two.
  int own_rank_in_world = 0;
  bool has_two_groups = false;
  std::size_t name = 0;

  bool has(int rank) const { return rank >= 0 && rank < std::ssize(peers); }
  std::uint64_t channel(Use use, int from = 0, int to = 0, int tag = 0) const {
    return boost::hash_value(std::tuple(name, raw(use), from, to, tag));
  }
};

std::vector<int> world_ranks_of(const char* group_call, Word comm) {
  Word group = 0;
  Word everyone = 0;
  int size = 0;
  if (library::call(group_call, comm, &group) != 0) {
    return {};  // The program's own call fails too.
  }
  library::call("PMPI_Comm_group", library::world(), &everyone);
  library::call("PMPI_Group_size", group, &size);
  std::vector<int> ranks(size);
  std::vector<int> in_world(size);
  std::iota(ranks.begin(), ranks.end(), 0);
  library::call("PMPI_Group_translate_ranks", group, size, ranks.data(), everyone, in_world.data());
  library::call("PMPI_Group_free", &group);
  library::call("PMPI_Group_free", &everyone);
  return in_world;
}

Communicator communicator_of(Word comm) {
  int two_groups = 0;
  library::call("PMPI_Comm_test_inter", comm, &two_groups);
  Communicator found{
      world_ranks_of(two_groups != 0 ? "PMPI_Comm_remote_group" : "PMPI_Comm_group", comm), 0,
      two_groups != 0};
  library::call("PMPI_Comm_rank", library::world(), &found.own_rank_in_world);
  found.name = boost::hash_value(found.peers);
  return found;
}

struct Counts {
  std::mutex mutex;
  std::map<std::uint64_t, std::uint64_t> sent;  // By channel.
  std::map<std::uint64_t, std::uint64_t> received;
  std::set<std::size_t> unmatched;  // Communicators.
  std::map<Word, Arrival> by_request;
};

Counts& counts() {
  static Counts& only = *new Counts;  // Programs finalize MPI in exit handlers.
  return only;
}

MessageLabel next_in(std::map<std::uint64_t, std::uint64_t>& counted, std::uint64_t channel) {
  const std::lock_guard held(counts().mutex);
  return {channel, ++counted[channel]};
}

Arrival arrival_from(std::vector<int> senders, MessageLabel label) {
  std::ranges::sort(senders);
  return {std::move(senders), label};
}

bool is_any_source(int source) { return source == (library::is_open_mpi() ? -1 : -2); }

// The next message that a receive would take, before it is counted.
Arrival next_message(const Communicator& group, int source, int tag) {
  const std::lock_guard held(counts().mutex);
  if (is_any_source(source) || (group.has(source) && tag < 0) || group.has_two_groups) {
    counts().unmatched.insert(group.name);
  }
  if (!group.has(source)) {
    return is_any_source(source) ? arrival_from(group.peers, {}) : Arrival{};
  }
  const int sender = group.peers[source];
  const std::uint64_t channel = group.channel(Use::message, sender, group.own_rank_in_world, tag);
  return {{sender},
          counts().unmatched.contains(group.name)
              ? MessageLabel{}
              : MessageLabel{channel, counts().received[channel] + 1}};
}

Word request_at(Word requests, std::size_t index) {
  const std::size_t bytes = library::is_open_mpi() ? sizeof(void*) : sizeof(int);
  Word handle = 0;
  std::memcpy(&handle, reinterpret_cast<const char*>(requests) + index * bytes, bytes);
  return handle;
}

}  // namespace

void Arrival::take(const HostCall& call) const {
  if (!senders.empty()) {
    MessageOrder::receive(
        call, [&](int rank) { return std::ranges::binary_search(senders, rank); }, label);
  }
}

Arrival enter_collective(const HostCall& call, Word comm, Flow flow, Word root) {
  if (!settings().check) {
    return {};
  }
  Communicator group = communicator_of(comm);
  const MessageLabel label = next_in(counts().sent, group.channel(Use::collective));
  MessageOrder::send(call, group.own_rank_in_world, label);
  if (group.has_two_groups) {
    return arrival_from(group.peers, {});
  }
  const int leader = group.has(static_cast<int>(root)) ? group.peers[static_cast<int>(root)] : -1;
  if (flow == Flow::from_root) {
    group.peers = {leader};
  } else if (flow == Flow::to_root && leader != group.own_rank_in_world) {
    group.peers.clear();
  } else if (flow == Flow::upward) {
    group.peers.erase(std::ranges::find(group.peers, group.own_rank_in_world), group.peers.end());
  }
  return arrival_from(group.peers, label);
}

Arrival send(const HostCall& call, Word comm, Word target, Word tag, bool synchronous) {
  const Communicator group = settings().check ? communicator_of(comm) : Communicator{};
  if (!group.has(static_cast<int>(target))) {
    return {};
  }
  const int from = group.own_rank_in_world;
  const int to = group.peers[static_cast<int>(target)];
  MessageOrder::send(
      call, from,
      next_in(counts().sent, group.channel(Use::message, from, to, static_cast<int>(tag))));
  return synchronous ? Arrival{{to}} : Arrival{};
}

Arrival receive(const HostCall& call, Word comm, Word source, Word tag) {
  if (!settings().check) {
    return {};
  }
  const Communicator group = communicator_of(comm);
  Arrival arrival = next_message(group, static_cast<int>(source), static_cast<int>(tag));
  if (arrival.label.number != 0) {
    arrival.label = next_in(counts().received, arrival.label.channel);
  }
  MessageOrder::send(call, group.own_rank_in_world, {});  // For a synchronous sender.
  return arrival;
}

Arrival probe(Word comm, Word source, Word tag) {
  return settings().check
             ? next_message(communicator_of(comm), static_cast<int>(source), static_cast<int>(tag))
             : Arrival{};
}

void keep_for_request(Word request, Arrival arrival) {
  if (settings().check) {
    const std::lock_guard held(counts().mutex);
    // A library may give all requests that are complete at once the same handle.
    const auto [kept, is_new] = counts().by_request.try_emplace(request_at(request, 0), arrival);
    if (!is_new && !arrival.senders.empty()) {
      arrival.senders.insert(arrival.senders.end(), kept->second.senders.begin(),
                             kept->second.senders.end());
      kept->second = arrival_from(std::move(arrival.senders),
                                  kept->second.senders.empty() ? arrival.label : MessageLabel{});
    }
  }
}

Completions::Completions(const HostCall& call, Word requests, Word count)
    : call_(call), requests_(requests) {
  for (int index = 0; settings().check && index < static_cast<int>(count); ++index) {
    before_.push_back(request_at(requests, index));
  }
}

Completions::~Completions() {
  for (std::size_t index = 0; index < before_.size(); ++index) {
    if (request_at(requests_, index) == before_[index]) {
      continue;
    }
    std::unique_lock held(counts().mutex);
    const auto kept = counts().by_request.extract(before_[index]);
    held.unlock();
    if (kept) {
      kept.mapped().take(call_);
    }
  }
}

}  // namespace shmsim::mpi_order
