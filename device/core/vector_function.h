// The cost of user code that runs on the vector pipe: register instructions, or SIMT threads. The
// scalar instructions that the host needs to run such code cost nothing.
#pragma once

#include <cstdint>

#include "device/core/core.h"
#include "device/timing/register_pipeline.h"
#include "device/timing/warps.h"

namespace shmsim {

CoreSeat seat_of(const Core& core);

// That of the running vector function. Null outside one.
RegisterPipeline* register_pipeline_of(Core& core);

// Moves the vector pipe's clock past the register instructions so far. False if none is new.
bool charge_register_instructions(Core& core);

// Whether the bytes are in its device's private memory, where nothing but this thread can touch
// them, and at the address that kernels use.
bool is_private_gm_of(const Core& core, GmRange range);

// While it lives, the core's accesses are those of threads. The warps run one at a time, and so do
// the lanes of each.
class ThreadMeter {
 public:
  ThreadMeter(Core& core, std::uint32_t threads);
  ThreadMeter(const ThreadMeter&) = delete;
  ThreadMeter& operator=(const ThreadMeter&) = delete;

  void enter_thread(std::uint32_t thread);
  void leave_thread();
  void leave_warp();

  // For the running thread.
  void note(const Access& access);
  void note_in_ub(AccessMode mode, LocalAddress address, std::uint64_t bytes);
  void note(abi::LoopMove move) { warps_.log().note(move); }
  // Bank conflicts are judged by a sample, so that most accesses to UB need no hook.
  bool samples_ub() const { return ub_samples_left_ != 0; }
  // Of each thread of a warp, each time that it runs on.
  static constexpr std::uint32_t ub_samples_in(std::uint32_t warp) {
    return warp % 8 == 0 ? 64 : 0;
  }

  Warps& warps() { return warps_; }

  // Moves the vector pipe's clock past the warps that have been left. Other cores may run.
  void charge();
  // The same from within a thread, and with its own work so far.
  void charge_running_thread();
  void pass_barrier() { warps_.restart_together(); }

 private:
  void charge(FunctionRef<void(Time)> pause);

  Core& core_;
  Warps& warps_;
  std::uint32_t warp_ = 0;
  std::uint32_t ub_samples_left_ = 0;
};

}  // namespace shmsim
