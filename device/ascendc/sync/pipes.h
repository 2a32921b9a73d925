// The pipes by the names that kernels have for them.
#pragma once

#include "device/core/core.h"
#include "shmsim/language.h"

namespace shmsim::ascendc {

[[noreturn]] void fail_no_single_pipe(Core& core);

inline Pipe pipe_of(Core& core, pipe_t pipe) {
  static_assert(PIPE_MTE3 == raw(Pipe::mte3));
  if (pipe <= PIPE_MTE3) [[likely]] {
    return static_cast<Pipe>(pipe);
  }
  if (pipe != PIPE_FIX) {
    fail_no_single_pipe(core);
  }
  return Pipe::fixpipe;
}

}  // namespace shmsim::ascendc
