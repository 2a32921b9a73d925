// Order between the pipes of one core: flags, barriers and mutexes.
#pragma once

#include "shmsim/ascendc/basics.h"
#include "shmsim/ascendc/chip_table/scalar.h"

namespace shmsim::ascendc {

__aicore__ void set_pipe_flag(pipe_t from, pipe_t to, int32_t id);
__aicore__ void wait_pipe_flag(pipe_t from, pipe_t to, int32_t id);
__aicore__ void order_pipe(pipe_t pipe);
__aicore__ void order_scalar_accesses();
__aicore__ void lock_mutex(pipe_t pipe, uint32_t id);
__aicore__ void unlock_mutex(pipe_t pipe, uint32_t id);
__aicore__ uint32_t allocate_mutex();
__aicore__ void release_mutex(uint32_t id);

}  // namespace shmsim::ascendc

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

__aicore__ inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  shmsim::ascendc::set_pipe_flag(from, to, id);
}
__aicore__ inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  shmsim::ascendc::wait_pipe_flag(from, to, id);
}
__aicore__ inline void pipe_barrier(pipe_t pipe) { shmsim::ascendc::order_pipe(pipe); }
__aicore__ inline void dsb(mem_dsb_t) { shmsim::ascendc::order_scalar_accesses(); }

namespace AscendC {

// An event's value holds its two pipes.
#define SHMSIM_EVENT(from, to) from##_##to = PIPE_##from << 4 | PIPE_##to
#define SHMSIM_EVENTS_FROM(from)                                                                 \
  SHMSIM_EVENT(from, S), SHMSIM_EVENT(from, V), SHMSIM_EVENT(from, M), SHMSIM_EVENT(from, MTE1), \
      SHMSIM_EVENT(from, MTE2), SHMSIM_EVENT(from, MTE3), SHMSIM_EVENT(from, FIX)
enum class HardEvent : uint8_t {
  SHMSIM_EVENTS_FROM(S),
  SHMSIM_EVENTS_FROM(V),
  SHMSIM_EVENTS_FROM(M),
  SHMSIM_EVENTS_FROM(MTE1),
  SHMSIM_EVENTS_FROM(MTE2),
  SHMSIM_EVENTS_FROM(MTE3),
  SHMSIM_EVENTS_FROM(FIX),
  MAX,
};
#undef SHMSIM_EVENTS_FROM
#undef SHMSIM_EVENT

}  // namespace AscendC

namespace shmsim::ascendc {

constexpr pipe_t setter_of(AscendC::HardEvent event) {
  return static_cast<pipe_t>(static_cast<int>(event) >> 4);
}
constexpr pipe_t waiter_of(AscendC::HardEvent event) {
  return static_cast<pipe_t>(static_cast<int>(event) & 15);
}

}  // namespace shmsim::ascendc

namespace AscendC {

using TEventID = int8_t;
using MutexID = uint8_t;
enum class MemDsbT { ALL, DDR, UB, SEQ };

template <HardEvent event>
__aicore__ inline void SetFlag(int32_t id) {
  set_flag(shmsim::ascendc::setter_of(event), shmsim::ascendc::waiter_of(event), id);
}

template <HardEvent event>
__aicore__ inline void WaitFlag(int32_t id) {
  wait_flag(shmsim::ascendc::setter_of(event), shmsim::ascendc::waiter_of(event), id);
}

template <pipe_t pipe>
__aicore__ inline void PipeBarrier() {
  shmsim::chip_table::require_when_run<shmsim::chip_table::PipeBarrier, void, void,
                                       shmsim::chip_table::mode(pipe)>();
  pipe_barrier(pipe);
}

template <MemDsbT>
__aicore__ inline void DataSyncBarrier() {
  shmsim::chip_table::require_when_run<shmsim::chip_table::DataSyncBarrier>();
  shmsim::ascendc::order_scalar_accesses();
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  __aicore__ void SetFlag(TEventID id) { set_flag(from, to, id); }
  __aicore__ void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};

class Mutex {
 public:
  template <pipe_t pipe>
  __aicore__ static void Lock(MutexID id) {
    shmsim::ascendc::lock_mutex(pipe, id);
  }
  template <pipe_t pipe>
  __aicore__ static void Unlock(MutexID id) {
    shmsim::ascendc::unlock_mutex(pipe, id);
  }
};

__aicore__ inline MutexID AllocMutexID() { return shmsim::ascendc::allocate_mutex(); }
__aicore__ inline void ReleaseMutexID(MutexID id) { shmsim::ascendc::release_mutex(id); }

}  // namespace AscendC
