// Order between the cores of one launch.
#pragma once

#include "shmsim/ascendc/sync.h"
#include "shmsim/ascendc/tensor.h"

namespace shmsim::ascendc {

__aicore__ void set_cross_core_flag(uint32_t mode, pipe_t pipe, uint32_t id);
__aicore__ void wait_cross_core_flag(uint32_t mode, pipe_t pipe, uint32_t id);
__aicore__ void note_flag_address();
__aicore__ void sync_cores(bool vector_only, pipe_t trigger);

// These meet in a workspace in GM, and leave out cube cores.
__aicore__ void sync_cores_in(Operand workspace, int32_t cores);
__aicore__ void post_block_event(Operand workspace, bool vector_only, int32_t block, int32_t id);
__aicore__ void take_block_event(Operand workspace, bool vector_only, int32_t block, int32_t id);
__aicore__ void begin_turns(Operand workspace);
__aicore__ void wait_for_turn(Operand workspace);
__aicore__ void pass_turn(Operand workspace);
__aicore__ void arrive_in_group(Operand workspace, uint32_t index, uint32_t round);
__aicore__ void wait_for_group(Operand workspace, uint32_t arrivals, uint32_t round);

}  // namespace shmsim::ascendc

// The message holds the mode in bits 4 and 5, and the flag in bits 8 to 11.
__aicore__ inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
  shmsim::ascendc::set_cross_core_flag(message >> 4 & 3, pipe, message >> 8 & 15);
}
__aicore__ inline void wait_flag_dev(uint64_t id) {
  shmsim::ascendc::wait_cross_core_flag(0, PIPE_S, id);
}
// A card keeps its cross-core flags at this address. Here it only counts that one was given.
__aicore__ inline void set_ffts_base_addr(uint64_t) { shmsim::ascendc::note_flag_address(); }

namespace AscendC {

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

__aicore__ inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

template <uint8_t mode, pipe_t pipe>
__aicore__ inline void CrossCoreSetFlag(uint16_t id) {
  shmsim::ascendc::set_cross_core_flag(mode, pipe, id);
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
__aicore__ inline void CrossCoreWaitFlag(uint16_t id) {
  shmsim::ascendc::wait_cross_core_flag(mode, pipe, id);
}

// Flags between a cube core and its vector cores, under their older names.
template <pipe_t pipe>
__aicore__ inline void NotifyEvent(uint16_t id) {
  CrossCoreSetFlag<2, pipe>(id);
}
template <pipe_t pipe = PIPE_S>
__aicore__ inline void WaitEvent(uint16_t id) {
  CrossCoreWaitFlag<0, pipe>(id);
}

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
__aicore__ inline void SyncAll() {
  constexpr pipe_t trigger = isAIVOnly ? config.triggerPipe : PIPE_ALL;
  shmsim::ascendc::sync_cores(isAIVOnly, trigger);
}

template <bool isAIVOnly = true>
__aicore__ inline void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&,
                               int32_t usedCores = 0) {
  shmsim::ascendc::sync_cores_in(shmsim::ascendc::operand(workspace), usedCores);
}

template <bool isAIVOnly = true>
__aicore__ inline void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&,
                             int32_t block, int32_t id) {
  shmsim::ascendc::post_block_event(shmsim::ascendc::operand(workspace), isAIVOnly, block, id);
}

template <bool isAIVOnly = true>
__aicore__ inline void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&,
                              int32_t block, int32_t id) {
  shmsim::ascendc::take_block_event(shmsim::ascendc::operand(workspace), isAIVOnly, block, id);
}

__aicore__ inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& workspace,
                                                     const LocalTensor<int32_t>&) {
  shmsim::ascendc::begin_turns(shmsim::ascendc::operand(workspace));
}
__aicore__ inline void WaitPreBlock(const GlobalTensor<int32_t>& workspace,
                                    const LocalTensor<int32_t>&) {
  shmsim::ascendc::wait_for_turn(shmsim::ascendc::operand(workspace));
}
__aicore__ inline void NotifyNextBlock(const GlobalTensor<int32_t>& workspace,
                                       const LocalTensor<int32_t>&) {
  shmsim::ascendc::pass_turn(shmsim::ascendc::operand(workspace));
}

// These only take effect where kernels are fused into one. Launched alone, a kernel starts after
// the one before it has ended.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
__aicore__ inline void SetNextTaskStart() {}
template <bool = false>
__aicore__ inline void WaitPreTaskEnd() {}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

// One group of vector cores waits until another has arrived. The workspace starts as zeros.
template <PipeMode>
class GroupBarrier {
 public:
  __aicore__ GroupBarrier(__gm__ uint8_t* workspace, uint32_t arrivals, uint32_t waiters)
      : arrivals_(arrivals), waiters_(waiters) {
    shmsim::chip_table::require_when_run<shmsim::chip_table::GroupBarrier>();
    workspace_.SetGlobalBuffer(workspace);
  }

  __aicore__ void Arrive(uint32_t index) {
    shmsim::ascendc::arrive_in_group(shmsim::ascendc::operand(workspace_), index, ++arrived_);
  }
  __aicore__ void Wait(uint32_t) {
    shmsim::ascendc::wait_for_group(shmsim::ascendc::operand(workspace_), arrivals_, ++waited_);
  }
  __aicore__ uint64_t GetWorkspaceLen() const {
    return uint64_t{512} * (arrivals_ > waiters_ ? arrivals_ : waiters_);
  }

 private:
  GlobalTensor<uint8_t> workspace_;
  uint32_t arrivals_;
  uint32_t waiters_;
  uint32_t arrived_ = 0;
  uint32_t waited_ = 0;
};

}  // namespace AscendC
