// The parts of the vendor's barrier that real kernels call.
#pragma once

#include "shmsim/shmem/calls.h"

template <bool kVectorOnly = true>
ACLSHMEM_DEVICE void aclshmemi_barrier(aclshmem_team_t team) {
  using shmsim::shmem::Cores;
  shmsim::shmem::barrier(team, kVectorOnly ? Cores::vector : Cores::all);
}

// Between the vector cores of this PE. It waits for no pipe and flushes no cache.
ACLSHMEM_DEVICE void aclshmemi_barrier_core_soft() { shmsim::shmem::soft_core_barrier(); }
