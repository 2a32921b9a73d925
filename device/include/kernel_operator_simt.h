// SIMT as it was spelled before its release.
#pragma once

#include "kernel_operator.h"
#include "shmsim/simt/ascendc_names.h"

namespace AscendC {

using Simt::GetThreadIdx;
using Simt::GetThreadNum;

template <typename Body>
__aicore__ inline void ParallelEXE(dim3 threads, const Body& body) {
  shmsim::simt::run_threads(threads, shmsim::simt::closure_of(body));
}

}  // namespace AscendC
