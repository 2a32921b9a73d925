// The registers of dav-3510's vector functions, and the choices that their operations take.
#pragma once

#include "shmsim/ascendc/chip_table/reg.h"
#include "shmsim/ascendc/vector/operands.h"

namespace AscendC::Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class MaskPattern {
  ALL,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8,
  VL16,
  VL32,
  VL64,
  VL128,
  M3,
  M4,
  H,
  Q,
  ALLF
};
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
using AscendC::ReduceType;

// The engine's tables follow the order of these two.
enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_BLK,
  DIST_US_B8,
  DIST_US_B16,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_UNPACK_B32,
  DIST_UNPACK4_B8,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32,
};
enum class StoreDist {
  DIST_NORM,
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_PACK_B64,
  DIST_PACK4_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_INTLV_B32,
};

struct DefaultType {};

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait kDefaultCastTrait{};

#define SHMSIM_SPECIFIC_MODE(Name, ...)                  \
  struct Name##SpecificMode {                            \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;      \
    __VA_ARGS__ Name##Algo algo = Name##Algo::INTRINSIC; \
  };
SHMSIM_SPECIFIC_MODE(Exp, )
SHMSIM_SPECIFIC_MODE(Ln, )
SHMSIM_SPECIFIC_MODE(Log, )
SHMSIM_SPECIFIC_MODE(Log2, )
SHMSIM_SPECIFIC_MODE(Log10, )
SHMSIM_SPECIFIC_MODE(Div, bool precisionMode = false;)
SHMSIM_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)
#undef SHMSIM_SPECIFIC_MODE

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

// A register starts with what its last user left, so never with zeros here.
inline constexpr uint8_t kUnsetByte = 0x5A;
inline constexpr uint64_t kUnsetWord = ~uint64_t{0} / 0xFF * kUnsetByte;

// The elements of a pair of registers follow each other here, where a card splits each in two.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  __aicore__ RegTensor() { __builtin_memset(words, kUnsetByte, sizeof words); }

  uint64_t words[REG_NUM * ONE_REPEAT_BYTE_SIZE / 8];
};

// A bit for each byte of a register. An element's lowest bit counts.
struct MaskReg {
  uint64_t words[4] = {kUnsetWord, kUnsetWord, kUnsetWord, kUnsetWord};
};

struct AddrReg {
  uint32_t bytes = 0;
};

// The part of a block that an unaligned store has not written yet, or that a load has fetched.
struct UnalignReg {
  uint8_t bytes[ONE_BLK_SIZE] = {};
  uint32_t held = 0;
  uint32_t end = 0;  // The address that follows the bytes of a store.
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace AscendC::Reg

namespace AscendC {
namespace MicroAPI = Reg;

// The vendor documents neither, but its examples use them.
inline constexpr Reg::CastTrait layoutZMrgZ{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                            Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS{
    Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
}  // namespace AscendC
