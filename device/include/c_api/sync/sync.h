// Order between pipes, and between cores.
#pragma once

#include "shmsim/ascendc/cross_core.h"
#include "shmsim/c_api/calls.h"

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

namespace shmsim::ascendc::c_api::calls {

__aicore__ inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) {
  set_pipe_flag(from, to, id);
}
__aicore__ inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) {
  wait_pipe_flag(from, to, id);
}
__aicore__ inline void asc_sync_pipe(pipe_t pipe) { order_queued_pipe(pipe); }
__aicore__ inline void asc_sync() { order_pipe(PIPE_ALL); }
__aicore__ inline void asc_sync_vec() { order_pipe(PIPE_ALL); }
// Each waits at once, so its id is free again on return.
__aicore__ inline void asc_sync_mte2(int /*id*/) { await_pipe(PIPE_MTE2); }
__aicore__ inline void asc_sync_mte3(int /*id*/) { await_pipe(PIPE_MTE3); }
__aicore__ inline void asc_sync_data_barrier(mem_dsb_t) { order_scalar_accesses(); }

#define SHMSIM_MEETING(name, mode, chips)                                \
  SHMSIM_C_CALL void asc_sync_##name##_arrive(pipe_t pipe, int64_t id) { \
    SHMSIM_C_ON(chips);                                                  \
    set_cross_core_flag(mode, pipe, id);                                 \
  }                                                                      \
  SHMSIM_C_CALL void asc_sync_##name##_wait(pipe_t pipe, int64_t id) {   \
    SHMSIM_C_ON(chips);                                                  \
    wait_cross_core_flag(mode, pipe, id);                                \
  }
SHMSIM_MEETING(inter, 0, Both)
SHMSIM_MEETING(subblock, 1, Both)
SHMSIM_MEETING(block, 2, Both)
SHMSIM_MEETING(intra, 4, 3510)
#undef SHMSIM_MEETING

#define SHMSIM_MUTEX(name, engine)                                                              \
  SHMSIM_C_CALL void name(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) { \
    SHMSIM_C_ON(3510);                                                                          \
    if (mode != ASC_LOCK_BLOCK) {                                                               \
      refuse_argument(#name, "ASC_LOCK_NON_BLOCK");                                             \
    }                                                                                           \
    engine(pipe, id);                                                                           \
  }
SHMSIM_MUTEX(asc_lock, lock_mutex)
SHMSIM_MUTEX(asc_unlock, unlock_mutex)
#undef SHMSIM_MUTEX

}  // namespace shmsim::ascendc::c_api::calls
