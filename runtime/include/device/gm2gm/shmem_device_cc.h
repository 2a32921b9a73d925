// Barriers in kernels. They drain the cores' pipes, but leave their scalar caches as they are and
// do not complete SDMA, RDMA or UDMA.
#pragma once

#include "shmsim/ascendc/cross_core.h"
#include "shmsim/shmem/calls.h"

// At the start of a kernel with barriers, with the host's util_get_ffts_config().
ACLSHMEM_DEVICE void util_set_ffts_config(uint64_t config) { set_ffts_base_addr(config); }

// For every cube and vector core of a mixed kernel.
ACLSHMEM_DEVICE void aclshmem_barrier(aclshmem_team_t team) {
  shmsim::shmem::barrier(team, shmsim::shmem::Cores::all);
}
ACLSHMEM_DEVICE void aclshmem_barrier_all() { aclshmem_barrier(ACLSHMEM_TEAM_WORLD); }
ACLSHMEM_DEVICE void aclshmem_sync(aclshmem_team_t team) SHMSIM_ONLY_DECLARED("aclshmem_barrier");
ACLSHMEM_DEVICE void aclshmem_sync_all() SHMSIM_ONLY_DECLARED("aclshmem_barrier_all");

// For every vector core of any kernel. They do nothing on a cube core.
ACLSHMEM_DEVICE void aclshmemx_barrier_vec(aclshmem_team_t team) {
  shmsim::shmem::barrier(team, shmsim::shmem::Cores::vector);
}
ACLSHMEM_DEVICE void aclshmemx_barrier_all_vec() { aclshmemx_barrier_vec(ACLSHMEM_TEAM_WORLD); }
