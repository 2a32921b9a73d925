// The inside of a core, for the machine's own files.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "device/core/auto_sync.h"
#include "device/core/backlog.h"
#include "device/core/core.h"
#include "device/core/flags.h"
#include "device/core/pipes.h"
#include "device/core/poll_detector.h"
#include "device/core/scalar_cache.h"
#include "device/core/vector_function.h"
#include "device/os/sparse_memory.h"

namespace shmsim {

class KernelRun;

struct CoreParts {
  // A vector function that is running.
  struct VectorFunction {
    const char* name;
    WorkKind work;
    Duration charged{};
    ThreadMeter* threads = nullptr;
  };

  explicit CoreParts(Core& core);

  // Sets the registers that decide when compiled code calls the hooks.
  void refresh_hooks();
  void refresh_ub_hooks();
  void end_vector_function();
  ThreadMeter* threads() const { return on_vector_pipe ? on_vector_pipe->threads : nullptr; }
  // Returns how many instructions have run since it was last called.
  std::int64_t settle_budget(const abi::CoreRegisters& registers) {
    return std::exchange(budget_when_settled, registers.budget) - registers.budget;
  }

  Core& core;
  Duration instruction_time;
  Duration issue_time;
  std::int64_t budget_when_settled = 0;  // The rest of the budget has yet to reach the clock.
  const bool skips_cube;
  bool auto_sync_on = false;
  std::optional<VectorFunction> on_vector_pipe;
  RegisterPipeline register_pipeline;
  std::optional<Warps> warps;
  KernelRun* run = nullptr;
  Fiber* fiber = nullptr;
  Pipes pipes;
  Flags flags;
  AutoSync auto_sync;
  PollDetector polls;
  ScalarCache cache;
  Backlog backlog;
  SparseMemory buffers;
  bool buffers_were_cleared = false;
};

}  // namespace shmsim
