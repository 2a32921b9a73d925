// A barrier in a kernel is: the cores of this PE meet, one of them meets the other PEs, and the
// cores meet again. It flushes no cache and drains no engine.
#include "runtime/aclshmem/kernel/barriers.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "device/ascendc/sync/barrier_users.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "runtime/aclshmem/instance/engine_queues.h"
#include "runtime/aclshmem/kernel/caller.h"

namespace shmsim::shmem {
namespace {

// The first vector core of each launch that is gathering for a barrier.
struct Gathering {
  const Launch* launch;
  aclshmem_team_t team;
  std::uint32_t core;
  Site site;
};
using Gatherings = std::vector<Gathering>;

bool has_cube_cores(const Core& core) {
  const abi::KernelType type = core.launch().kernel->type;
  return type == abi::KernelType::mix_1_1 || type == abi::KernelType::mix_1_2;
}

// Returns the cores that will really meet.
Cores check_form(const Caller& caller, Cores cores) {
  if (cores == Cores::vector || has_cube_cores(caller.core())) {
    return cores;
  }
  const bool on_cube = caller.core().type() == CoreType::cube;
  caller.report(FindingKind::api_misuse, Gravity::fault, [&]() -> Complaint {
    return {fmt::format("in a kernel without {} cores, and on a card would wait for them for ever",
                        on_cube ? "vector" : "cube"),
            {advice(on_cube ? "make the kernel a mixed one"
                            : "use aclshmemx_barrier_all_vec or aclshmemx_barrier_vec here")}};
  });
  return Cores::vector;
}

// The vendor's compiler sets the address itself unless it is told not to, so a plain run is silent.
void check_ffts_config(const Caller& caller) {
  if (ascendc::require_flag_address(caller.core()) && settings().check && !caller.on_950() &&
      !ascendc::has_flag_address(caller.core())) {
    caller.report(FindingKind::api_misuse, Gravity::harmless, []() -> Complaint {
      return {
          "in a kernel that has not called util_set_ffts_config",
          {advice("missing step: pass util_get_ffts_config() to the kernel, and set it first")}};
    });
  }
}

void check_same_team(const Caller& caller, aclshmem_team_t team) {
  const Core& core = caller.core();
  Gatherings& all = machine_state<Gatherings>();
  const auto found = std::ranges::find(all, &core.launch(), &Gathering::launch);
  const Gathering& first =
      found != all.end()
          ? *found
          : all.emplace_back(Gathering{&core.launch(), team, core.index(), core.site()});
  if (first.team != team) {
    caller.fail(FindingKind::collective_mismatch,
                {fmt::format("for team {}, while core {} is in a barrier of team {}", team,
                             first.core, first.team),
                 {{first.site.locate(), "that barrier is here"},
                  advice("every vector core of the kernel must take part in each barrier")}});
  }
}

}  // namespace

void meet_directly(Instance& instance, Team& team, const Attendee& attendee) {
  const Members& members = team.members;
  const Site site = attendee.call.site;
  if (!(instance.on_this_server(members.at(0)) &&
        instance.on_this_server(members.at(members.size - 1))) &&
      !count_repeat(FindingKind::unsupported, Gravity::certain, site)) {
    report(
        FindingKind::unsupported, Gravity::certain, site,
        fmt::format(
            "PE {} calls {} for a team that spans servers, and cannot read its peers' memory",
            raw(*this_pe()), attendee.call.name),
        {advice("use aclshmemx_roce_barrier in a kernel, or aclshmemx_handle_wait on the host")});
  }
  team.meeting.attend(attendee);
}

void meet_by_rdma(Instance& instance, Team& team, const Attendee& attendee, bool completes) {
  EngineQueues& queues = EngineQueues::of(instance.device());
  for (std::uint32_t rank = 0; completes && rank < team.members.size; ++rank) {
    queues.drain(Engine::rdma, raw(team.members.at(rank)), attendee.agent, attendee.call.site);
  }
  team.meeting.attend(attendee);
}

void barrier(aclshmem_team_t handle, Cores cores) {
  const Caller caller;
  Core& core = caller.core();
  const auto team = caller.instance().teams().find(handle, caller.call());
  if (!team) {
    return;
  }
  const bool vector_only = check_form(caller, cores) == Cores::vector;
  const bool on_cube = core.type() == CoreType::cube;
  if (on_cube && vector_only) {
    return;
  }
  if (!on_cube) {
    check_ffts_config(caller);
    check_same_team(caller, handle);
    ascendc::note_barrier_user(core, ascendc::BarrierUser::shmem);
  }
  core.sync_all(vector_only);
  if (!on_cube && core.index() == 0) {
    std::erase_if(machine_state<Gatherings>(),
                  [&](const Gathering& over) { return over.launch == &core.launch(); });
    meet_directly(caller.instance(), *team, {core.agent(), caller.call(), &core});
  }
  core.sync_all(vector_only);
}

void soft_core_barrier() {
  if (Core& core = Core::current(); core.type() != CoreType::cube) {
    core.sync_all(true, false);
  }
}

int rdma_barrier(const aclshmemx_team_t* record, bool completes, Staging staging) {
  const Caller caller;
  Core& core = caller.core();
  Instance& instance = caller.instance();
  if (!caller.has_ub()) {
    caller.report(FindingKind::api_misuse, Gravity::certain, []() -> Complaint {
      return {"on a cube core, where it hangs on a card",
              {advice("make the kernel vector-only, as [[bisheng::core_ratio(0, 1)]] does")}};
    });
    return ACLSHMEM_INVALID_PARAM;
  }
  const auto handle = instance.published().handle_of(record);
  if (!handle) {
    if (record != nullptr) {
      caller.report(FindingKind::api_misuse, Gravity::certain, []() -> Complaint {
        return {"with a pointer that is not that of a live team"};
      });
    }
    return ACLSHMEM_INVALID_PARAM;
  }
  if (!caller.can_use(Engine::rdma, instance.self())) {
    return ACLSHMEM_NOT_SUPPORTED;
  }
  caller.check_staging(staging.offset, ACLSHMEM_RDMA_MTE_STAGING_UB_SIZE);
  const auto team = instance.teams().find(*handle, caller.call());
  meet_by_rdma(instance, *team, {core.agent(), caller.call(), &core}, completes);
  return ACLSHMEM_SUCCESS;
}

}  // namespace shmsim::shmem
