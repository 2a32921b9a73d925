#include "runtime/hccl/communicator.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/acl/services.h"
#include "device/findings/finding.h"
#include "device/job/step.h"
#include "device/os/process.h"
#include "runtime/hccl/context.h"

namespace shmsim::hccl {
namespace {

// Whole GiB keep an overrun out of the next rank's part.
std::uint64_t windows_stride(std::uint64_t window_bytes) {
  return round_up(2 * window_bytes + Communicator::kStatusBytes + 1, kGiB);
}

std::uint64_t slots_stride(std::uint32_t ranks) {
  return round_up(2 * Channels::bytes_per_rank(ranks), 64 * kKiB);
}

const Window& map_slots(Job& job, std::uint64_t window_bytes) {
  const std::uint32_t ranks = job.fabric().members();
  return job.map_for_messages(ranks * windows_stride(window_bytes), slots_stride(ranks));
}

GmAddress reserve(Host& host, Device& device, std::uint64_t bytes) {
  if (const auto block = acl::allocate(host, device, bytes)) {
    return *block;
  }
  throw std::runtime_error(fmt::format("the device has no room for {} bytes of windows", bytes));
}

Meeting meeting_of_all(const Job& job) {
  const Members all{0, 1, job.fabric().members()};
  return {job.hall(), job.hall().room_for(all, 0).value(), all};
}

}  // namespace

class Communicator::Use {
 public:
  Use(Communicator& communicator, Agent& agent, const HostCall& call, bool is_collective)
      : communicator_(communicator), agent_(agent), is_collective_(is_collective) {
    const auto words = [&] {
      return fmt::format("waiting in {} for an earlier collective", call.name);
    };
    communicator.changed_.wait(agent, {call.site, words, true},
                               [&] { return !is_collective || !communicator.in_collective_; });
    if (const std::optional<HostCall>& end = communicator.destroyed_by_) {
      fail(FindingKind::use_after_free, call.site,
           fmt::format("{} runs {} on a communicator that has been destroyed", describe(agent),
                       call.name),
           {{end->site.locate(), "it was destroyed here"},
            {{}, "missing step: synchronize the streams first"}});
    }
    communicator.in_collective_ |= is_collective;
    ++communicator.uses_;
    note_host_ready();
  }
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;
  ~Use() {
    communicator_.in_collective_ &= !is_collective_;
    --communicator_.uses_;
    communicator_.changed_.notify(agent_.now());
  }

 private:
  Communicator& communicator_;
  Agent& agent_;
  bool is_collective_;
};

std::uint64_t Communicator::job_bytes(std::uint32_t ranks, std::uint64_t window_bytes) {
  return round_up(ranks * (windows_stride(window_bytes) + slots_stride(ranks)), kGiB);
}

std::vector<std::shared_ptr<Communicator>>& Communicator::all() {
  return machine_state<std::vector<std::shared_ptr<Communicator>>>();
}

std::shared_ptr<Communicator> Communicator::named(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &Communicator::name_);
  return found != all().end() ? *found : nullptr;
}

Communicator::Communicator(Host& host, Job& job, std::string name, std::uint64_t window_bytes)
    : name_(std::move(name)),
      device_(job.device()),
      rank_(raw(job.fabric().self())),
      ranks_(job.fabric().members()),
      window_bytes_(window_bytes),
      windows_(job.map(0, windows_stride(window_bytes))),
      slots_(map_slots(job, window_bytes)),
      reservation_(reserve(host, device_, 2 * window_bytes + kStatusBytes)),
      context_(reserve(host, device_, context_bytes(ranks_))),
      server_count_(reserve(host, device_, sizeof(std::uint64_t))),
      meeting_(meeting_of_all(job)),
      for_collectives_(slots_, 0),
      for_pairs_(slots_, Channels::bytes_per_rank(ranks_)),
      server_({.kind = AgentKind::hccl}, device_) {
  for (const GmRange block :
       {GmRange{window(rank_, WindowKind::input), 2 * window_bytes + kStatusBytes},
        GmRange{slots_.range.start + rank_ * slots_.stride, slots_.stride}}) {
    announce_allocation(host.agent, {block, block.bytes, AllocationKind::library, host.call});
  }
  write_context(*this);
}

void Communicator::close(Host& host) {
  if (uses_ != 0) {
    report(FindingKind::api_misuse, Gravity::fault, host.call.site,
           fmt::format("PE {} destroys a communicator that is still at work", raw(*this_pe())),
           {{{}, "missing step: synchronize the streams first"}});
    const auto words = [] { return std::string("waiting to destroy a communicator"); };
    changed_.wait(host.agent, {host.call.site, words, true}, [&] { return uses_ == 0; });
  }
  destroyed_by_ = host.call;
  for (const GmAddress block : {reservation_, context_, server_count_}) {
    acl::release(host, block);
  }
}

GmAddress Communicator::window(std::uint32_t rank, WindowKind kind) const {
  return windows_.range.start + rank * windows_.stride + raw(kind) * window_bytes_;
}

void Communicator::run(Agent& agent, const HostCall& call, const Collective& collective) {
  const Use use(*this, agent, call, true);
  if (const auto disagreement = meeting_.attend({agent, call}, collective.terms)) {
    fail(FindingKind::collective_mismatch, call.site,
         fmt::format("the ranks of a communicator disagree: {}, but {}",
                     describe_terms(disagreement->first), describe_terms(disagreement->other)),
         {{{}, "every rank must make the same collectives, in the same order"}});
  }
  for (const Exchange& step : collective.steps) {
    for_collectives_.exchange(agent, call, step);
  }
}

void Communicator::send_and_receive(Agent& agent, const HostCall& call, const Exchange& exchange) {
  const Use use(*this, agent, call, false);
  for_pairs_.exchange(agent, call, exchange);
}

}  // namespace shmsim::hccl
