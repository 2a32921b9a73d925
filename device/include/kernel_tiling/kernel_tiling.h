// The records and numbers that operator projects share between their host and kernel code.
#pragma once

#include <stdint.h>

#include "shmsim/ascendc/library/tilings.h"
#include "shmsim/ascendc/sizes.h"

// Tiling code uses both the namespaces ge and AscendC, and means the first's DataType.
#ifdef SHMSIM_KERNEL_LANGUAGE
#include "shmsim/ascendc/data_type_codes.h"
#endif

// Programs declare these ahead of this header, so they must be defined in this namespace.
namespace AscendC::tiling {

// What Mc2CcTilingConfig fills in for the Hccl class.
struct Mc2InitTiling {
  uint8_t reserved[64];
};
struct Mc2CcTiling {
  uint8_t reserved[512];
};

// How a matrix product is cut up. Kernels that drive the cube unit themselves read it too.
struct TCubeTiling {
  int32_t usedCoreNum, M, N, Ka, Kb;
  int32_t singleCoreM, singleCoreN, singleCoreK;
  int32_t baseM, baseN, baseK;
  int32_t depthA1, depthB1, stepM, stepN;
  int32_t isBias, transLength, iterateOrder;
  int32_t shareMode, shareL1Size, shareL0CSize, shareUbSize;
  int32_t batchM, batchN, singleBatchM, singleBatchN;
  int32_t stepKa, stepKb, depthAL1CacheUB, depthBL1CacheUB;
  int32_t dbL0A, dbL0B, dbL0C;
  int32_t ALayoutInfoB, ALayoutInfoS, ALayoutInfoN, ALayoutInfoG, ALayoutInfoD;
  int32_t BLayoutInfoB, BLayoutInfoS, BLayoutInfoN, BLayoutInfoG, BLayoutInfoD;
  int32_t CLayoutInfoB, CLayoutInfoS1, CLayoutInfoN, CLayoutInfoG, CLayoutInfoS2;
  int32_t BatchNum, mxTypePara;
};

}  // namespace AscendC::tiling

using AscendC::tiling::Mc2CcTiling;
using AscendC::tiling::Mc2InitTiling;
using AscendC::tiling::TCubeTiling;
