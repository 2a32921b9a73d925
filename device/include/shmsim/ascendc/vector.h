// Vector operations on tensors.
#pragma once

#include "shmsim/ascendc/vector/arithmetic.h"
#include "shmsim/ascendc/vector/cast.h"
#include "shmsim/ascendc/vector/compare.h"
#include "shmsim/ascendc/vector/limits.h"
#include "shmsim/ascendc/vector/quantize.h"
#include "shmsim/ascendc/vector/rearrange.h"
#include "shmsim/ascendc/vector/reduce.h"
#include "shmsim/ascendc/vector/sort.h"

namespace AscendC {

#define SHMSIM_NOT_SIMULATED(Name)                                                               \
  template <typename... Types, typename... Arguments>                                            \
  __aicore__ void Name(const Arguments&...) {                                                    \
    static_assert(shmsim::ascendc::kSimulated<Arguments...>, "shmsim does not simulate " #Name); \
  }
SHMSIM_NOT_SIMULATED(BilinearInterpolation)
SHMSIM_NOT_SIMULATED(MrgSort4)
SHMSIM_NOT_SIMULATED(ProposalConcat)
SHMSIM_NOT_SIMULATED(ProposalExtract)
SHMSIM_NOT_SIMULATED(RpSort16)
SHMSIM_NOT_SIMULATED(VectorPadding)
#undef SHMSIM_NOT_SIMULATED

}  // namespace AscendC
