// Calls of the vendor's interface that shmsim does not carry out. Using one stops the compiler with
// a message that says so.
#pragma once

#include "shmsim/ascendc/basics.h"

namespace AscendC {

// An ellipsis matches worst, so a program's own function of the same name is still chosen.
#define SHMSIM_NOT_SIMULATED(Name)    \
  template <typename = void, auto...> \
  __aicore__ void Name(...) __attribute__((unavailable("shmsim does not simulate it")));

// High-level libraries.
SHMSIM_NOT_SIMULATED(AntiQuantize)
SHMSIM_NOT_SIMULATED(AscendAntiQuant)
SHMSIM_NOT_SIMULATED(BatchNorm)
SHMSIM_NOT_SIMULATED(ClampMax)
SHMSIM_NOT_SIMULATED(ClampMin)
SHMSIM_NOT_SIMULATED(CumSum)
SHMSIM_NOT_SIMULATED(DeepNorm)
SHMSIM_NOT_SIMULATED(Dequantize)
SHMSIM_NOT_SIMULATED(DropOut)
SHMSIM_NOT_SIMULATED(FasterGelu)
SHMSIM_NOT_SIMULATED(GeGLU)
SHMSIM_NOT_SIMULATED(Gelu)
SHMSIM_NOT_SIMULATED(GroupNorm)
SHMSIM_NOT_SIMULATED(LayerNorm)
SHMSIM_NOT_SIMULATED(LogSoftMax)
SHMSIM_NOT_SIMULATED(Mean)
SHMSIM_NOT_SIMULATED(PhiloxRandom)
SHMSIM_NOT_SIMULATED(Power)
SHMSIM_NOT_SIMULATED(Quantize)
SHMSIM_NOT_SIMULATED(ReGlu)
SHMSIM_NOT_SIMULATED(ReduceAll)
SHMSIM_NOT_SIMULATED(ReduceAny)
SHMSIM_NOT_SIMULATED(ReduceMean)
SHMSIM_NOT_SIMULATED(ReduceProd)
SHMSIM_NOT_SIMULATED(RmsNorm)
SHMSIM_NOT_SIMULATED(Sigmoid)
SHMSIM_NOT_SIMULATED(Silu)
SHMSIM_NOT_SIMULATED(SimpleSoftMax)
SHMSIM_NOT_SIMULATED(SoftMax)
SHMSIM_NOT_SIMULATED(SoftmaxFlashV2)
SHMSIM_NOT_SIMULATED(SwiGLU)
SHMSIM_NOT_SIMULATED(Swish)
SHMSIM_NOT_SIMULATED(TopK)
SHMSIM_NOT_SIMULATED(TransData)
SHMSIM_NOT_SIMULATED(UnPad)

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
