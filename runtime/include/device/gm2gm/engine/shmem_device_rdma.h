// Transfers, atomics and barriers by RDMA. Each peer has a queue, which one core at a time may use
// and whose work may outlive the kernel. Both sides are symmetric. The buffer is 128 bytes.
#pragma once

#include "shmsim/shmem/arguments.h"

ACLSHMEM_DEVICE __gm__ void* aclshmem_roce_ptr(__gm__ void* symmetric, int pe) {
  return shmsim::shmem::peer_pointer(shmsim::shmem::Engine::rdma, symmetric, pe);
}

#define SHMSIM_CALL(direction, InGm, InUb)                                            \
  SHMSIM_TEMPLATE void aclshmemx_roce_##direction##_nbi(                              \
      InGm dst, InGm src, InUb buffer, uint32_t size, int pe, uint32_t sync_id = 0) { \
    shmsim::shmem::start_transfer_by(shmsim::shmem::Engine::rdma,                     \
                                     SHMSIM_TRANSFER(direction, sizeof(T)),           \
                                     shmsim::shmem::staging(buffer, sync_id));        \
  }

SHMSIM_CALL(put, __gm__ T*, __ubuf__ T*)
SHMSIM_CALL(get, __gm__ T*, __ubuf__ T*)
SHMSIM_CALL(put, shmsim::shmem::Gm<T>, shmsim::shmem::Ub<T>)
SHMSIM_CALL(get, shmsim::shmem::Gm<T>, shmsim::shmem::Ub<T>)

#undef SHMSIM_CALL

template <typename T>
ACLSHMEM_DEVICE void aclshmemx_roce_quiet(uint32_t pe, __ubuf__ T* /*buffer*/,
                                          uint32_t /*sync_id*/) {
  shmsim::shmem::quiet_peer(shmsim::shmem::Engine::rdma, pe);
}

// For one vector core of each member. A barrier first completes the caller's RDMA to the members;
// a sync does not.
#define SHMSIM_MEETINGS(of_team, of_world, completes)                                             \
  ACLSHMEM_DEVICE int of_team(aclshmemx_team_t* team) {                                           \
    return shmsim::shmem::rdma_barrier(                                                           \
        team, completes, shmsim::shmem::configured_staging(shmsim::shmem::Engine::rdma));         \
  }                                                                                               \
  SHMSIM_TEMPLATE int of_team(aclshmemx_team_t* team, __ubuf__ T* buffer, uint32_t sync_id) {     \
    return shmsim::shmem::rdma_barrier(team, completes, shmsim::shmem::staging(buffer, sync_id)); \
  }                                                                                               \
  ACLSHMEM_DEVICE void of_world() { of_team(shmsim::shmem::world_team()); }                       \
  SHMSIM_TEMPLATE void of_world(__ubuf__ T* buffer, uint32_t sync_id) {                           \
    of_team(shmsim::shmem::world_team(), buffer, sync_id);                                        \
  }

SHMSIM_MEETINGS(aclshmemx_roce_barrier, aclshmemx_roce_barrier_all, true)
SHMSIM_MEETINGS(aclshmemx_roce_team_sync, aclshmemx_roce_sync_all, false)
#define aclshmemx_roce_sync aclshmemx_roce_team_sync

#undef SHMSIM_MEETINGS

SHMSIM_ENGINE_ATOMICS(aclshmemx_roce_atomic, rdma)
SHMSIM_ATOMIC_BITWISE(SHMSIM_TEMPLATE, aclshmemx_roce_atomic, rdma, T)
