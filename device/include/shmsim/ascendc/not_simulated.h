// Calls of the vendor's interface that shmsim does not carry out. Using one stops the compiler with
// a message that says so.
#pragma once

#include "shmsim/ascendc/basics.h"

namespace AscendC {

// An ellipsis matches worst, so a program's own function of the same name is still chosen.
#define SHMSIM_NOT_SIMULATED(Name)    \
  template <typename = void, auto...> \
  __aicore__ void Name(...) __attribute__((unavailable("shmsim does not simulate it")));

// Hardware that is not modelled.
SHMSIM_NOT_SIMULATED(BroadCastVecToMM)
SHMSIM_NOT_SIMULATED(CheckLocalMemoryIA)
SHMSIM_NOT_SIMULATED(Conv2D)
SHMSIM_NOT_SIMULATED(Gemm)
SHMSIM_NOT_SIMULATED(LoadDataUnzip)
SHMSIM_NOT_SIMULATED(LoadImageToLocal)
SHMSIM_NOT_SIMULATED(LoadUnzipIndex)
SHMSIM_NOT_SIMULATED(SetAippFunctions)
SHMSIM_NOT_SIMULATED(SetFixPipeAddr)
SHMSIM_NOT_SIMULATED(SetFixPipeClipRelu)
SHMSIM_NOT_SIMULATED(SetStoreAtomicConfig)
// Vector calls that stem from older chips.
SHMSIM_NOT_SIMULATED(BilinearInterpolation)
SHMSIM_NOT_SIMULATED(MrgSort4)
SHMSIM_NOT_SIMULATED(ProposalConcat)
SHMSIM_NOT_SIMULATED(ProposalExtract)
SHMSIM_NOT_SIMULATED(RpSort16)
SHMSIM_NOT_SIMULATED(VectorPadding)
#undef SHMSIM_NOT_SIMULATED

}  // namespace AscendC
