// Making teams, asking about them, and their barriers.
#include <fmt/core.h>

#include <stdexcept>

#include "device/acl/services.h"
#include "device/os/process.h"
#include "host/data_plane/shmem_host_cc.h"
#include "host/data_plane/shmem_host_p2p_sync.h"
#include "host/team/shmem_host_team.h"
#include "runtime/aclshmem/host/host_call.h"
#include "runtime/aclshmem/instance/log.h"
#include "runtime/aclshmem/kernel/barriers.h"

namespace shmsim::shmem {
namespace {

// Only instance 0 answers questions about teams.
int ask_teams(const HostCall& call, int otherwise, FunctionRef<int(Host&, Teams&)> body) {
  return ask_instance(call, otherwise, [&](Host& host, Instance& instance) -> int {
    if (instance.id() == InstanceId::first) {
      return body(host, instance.teams());
    }
    report(FindingKind::unsupported, Gravity::fault, call.site,
           fmt::format("PE {} calls {} in instance {}, but only instance 0 has teams",
                       raw(*this_pe()), call.name, raw(instance.id())));
    return ACLSHMEM_NOT_SUPPORTED;
  });
}

int split(const HostCall& call, aclshmem_team_t parent_handle,
          FunctionRef<int(Host&, Teams&, const Team& parent)> divide) {
  return ask_teams(call, ACLSHMEM_INVALID_PARAM, [&](Host& host, Teams& teams) {
    check_context(host);
    const auto parent = teams.find(parent_handle, call);
    if (!parent) {
      return refuse(ACLSHMEM_INVALID_PARAM, fmt::format("{}: the parent is no team", call.name));
    }
    try {
      const int status = divide(host, teams, *parent);
      Instances::all().make_current(InstanceId::first);
      return status;
    } catch (const std::runtime_error& error) {
      return refuse(ACLSHMEM_INNER_ERROR, fmt::format("{}: {}", call.name, error.what()));
    }
  });
}

enum class Barrier : bool { direct, after_rdma };

void queue_barrier(Host& host, Instance& instance, aclshmem_team_t handle, aclrtStream stream,
                   Barrier form) {
  const HostCall call = host.call;
  // A graph may replay the command at any time, so it holds on to nothing.
  const auto run = [id = instance.id(), handle, call, form](Agent& queue) {
    Instance* live = Instances::all().find(id);
    if (live == nullptr) {
      fail(FindingKind::api_misuse, call.site,
           fmt::format("{} runs after SHMEM was finalized", call.name));
    }
    const Instance::Use use(*live, call.site);
    if (const auto team = live->teams().find(handle, call); team && form == Barrier::direct) {
      meet_directly(*live, *team, {queue, call});
    } else if (team) {
      meet_by_rdma(*live, *team, {queue, call}, true);
    }
  };
  check_stream_status(host, acl::submit(host, stream, {call.name, call.site, run}));
}

void barrier_on_stream(const HostCall& call, aclshmem_team_t handle, aclrtStream stream,
                       Barrier form = Barrier::direct) {
  tell_instance(call, [&](Host& host, Instance& instance) {
    queue_barrier(host, instance, handle, stream, form);
  });
}

void wait_in_barrier(const HostCall& call, aclshmem_team_t handle) {
  tell_instance(call, [&](Host& host, Instance& instance) {
    queue_barrier(host, instance, handle, instance.host_state().default_stream, Barrier::direct);
    synchronize_library_stream(host, instance);
  });
}

}  // namespace
}  // namespace shmsim::shmem

using namespace shmsim;
using namespace shmsim::shmem;

int aclshmem_my_pe() {
  return require_instance(SHMSIM_HOST_CALL, Gravity::fault) ? g_state.mype : -1;
}

int aclshmem_n_pes() {
  return require_instance(SHMSIM_HOST_CALL, Gravity::fault) ? g_state.npes : -1;
}

int aclshmem_team_split_strided(aclshmem_team_t parent, int start, int stride, int size,
                                aclshmem_team_t* team) {
  if (team == nullptr) {
    return refuse(ACLSHMEM_INVALID_PARAM, "aclshmem_team_split_strided: the result is null");
  }
  *team = ACLSHMEM_TEAM_INVALID;
  return split(SHMSIM_HOST_CALL, parent, [&](Host& host, Teams& teams, const Team& whole) -> int {
    const auto members = whole.members.subset(start, stride, size);
    if (!members) {
      return refuse(ACLSHMEM_INVALID_PARAM,
                    fmt::format("{}: {} PEs from {} in steps of {} are no part of a team of {}",
                                host.call.name, size, start, stride, whole.members.size));
    }
    *team = teams.add(host, *members);
    return ACLSHMEM_SUCCESS;
  });
}

int aclshmem_team_split_2d(aclshmem_team_t parent, int x_range, aclshmem_team_t* x_team,
                           aclshmem_team_t* y_team) {
  if (x_team == nullptr || y_team == nullptr || x_range < 1) {
    return refuse(ACLSHMEM_INVALID_PARAM,
                  "aclshmem_team_split_2d: a result is null, or x_range is below 1");
  }
  *x_team = *y_team = ACLSHMEM_TEAM_INVALID;
  return split(SHMSIM_HOST_CALL, parent, [&](Host& host, Teams& teams, const Team& whole) -> int {
    const std::uint32_t size = whole.members.size;
    const auto width = static_cast<std::uint32_t>(x_range);
    const std::uint32_t column = whole.rank % width;
    const std::uint32_t row_start = whole.rank - column;
    *x_team = teams.add(
        host, whole.members.subset(row_start, 1, std::min(width, size - row_start)).value());
    *y_team = teams.add(
        host, whole.members.subset(column, width, (size - column - 1) / width + 1).value());
    return ACLSHMEM_SUCCESS;
  });
}

void aclshmem_team_destroy(aclshmem_team_t team) {
  ask_teams(SHMSIM_HOST_CALL, 0, [&](Host& host, Teams& teams) {
    if (team == ACLSHMEM_TEAM_WORLD) {
      report(FindingKind::api_misuse, Gravity::fault, host.call.site,
             fmt::format("PE {} destroys the world team, which only finalizing ends",
                         raw(*this_pe())));
    } else if (teams.find(team, host.call)) {
      teams.remove(host, team);
      Instances::all().make_current(InstanceId::first);
    }
    return 0;
  });
}

int aclshmem_team_my_pe(aclshmem_team_t team) {
  return ask_teams(SHMSIM_HOST_CALL, -1,
                   [&](Host& host, Teams& teams) { return teams.rank(team, host.call); });
}

int aclshmem_team_n_pes(aclshmem_team_t team) {
  return ask_teams(SHMSIM_HOST_CALL, -1,
                   [&](Host& host, Teams& teams) { return teams.size(team, host.call); });
}

int aclshmem_team_translate_pe(aclshmem_team_t from, int pe, aclshmem_team_t to) {
  return ask_teams(SHMSIM_HOST_CALL, -1, [&](Host& host, Teams& teams) {
    return teams.translate(from, pe, to, host.call);
  });
}

int aclshmem_team_get_config(aclshmem_team_t team, aclshmem_team_config_t* config) {
  return ask_teams(SHMSIM_HOST_CALL, ACLSHMEM_INVALID_PARAM, [&](Host& host, Teams& teams) -> int {
    if (config == nullptr || !teams.find(team, host.call)) {
      return refuse(ACLSHMEM_INVALID_PARAM, "aclshmem_team_get_config: no team, or a null result");
    }
    *config = {};
    return ACLSHMEM_SUCCESS;
  });
}

void aclshmem_barrier(aclshmem_team_t team) { wait_in_barrier(SHMSIM_HOST_CALL, team); }
void aclshmem_barrier_all() { wait_in_barrier(SHMSIM_HOST_CALL, ACLSHMEM_TEAM_WORLD); }
void aclshmem_sync(aclshmem_team_t team) { wait_in_barrier(SHMSIM_HOST_CALL, team); }
void aclshmem_sync_all() { wait_in_barrier(SHMSIM_HOST_CALL, ACLSHMEM_TEAM_WORLD); }

void aclshmemx_barrier_on_stream(aclshmem_team_t team, aclrtStream stream) {
  barrier_on_stream(SHMSIM_HOST_CALL, team, stream);
}

void aclshmemx_barrier_all_on_stream(aclrtStream stream) {
  barrier_on_stream(SHMSIM_HOST_CALL, ACLSHMEM_TEAM_WORLD, stream);
}

void aclshmemx_handle_wait(aclshmem_handle_t handle, aclrtStream stream) {
  barrier_on_stream(SHMSIM_HOST_CALL, handle.team_id, stream, Barrier::after_rdma);
}

// Cores meet without it here, so any value but 0 would do.
uint64_t util_get_ffts_config() { return 0xff75; }
