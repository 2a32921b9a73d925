// The template arguments of Matmul: its matrices, its callbacks and its policy.
#pragma once

#include <type_traits>

#include "shmsim/ascendc/matmul/config.h"
#include "shmsim/ascendc/system.h"
#include "shmsim/ascendc/tensor.h"

struct MatrixOffset {
  int32_t offset, row, col, height, width;
};

namespace shmsim::ascendc::matmul {

// What a policy does to the result. The vendor's other differences only change the schedule.
enum class Policy : uint8_t { plain, upper_triangle, lower_triangle, scaled, split_m, split_n };

using CopyIn = void (*)(const AscendC::LocalTensor<int8_t>&, const __gm__ void*, int, int, int, int,
                        uint64_t, uint64_t);
using CopyOut = void (*)(const __gm__ void*, const AscendC::LocalTensor<int8_t>&, const void*,
                         uint64_t, uint64_t);

}  // namespace shmsim::ascendc::matmul

namespace AscendC {

template <TPosition position, CubeFormat cubeFormat, typename Element, bool mayTranspose = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool sharedByPair = false,
          TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = cubeFormat;
  static constexpr bool isTrans = mayTranspose;
  static constexpr LayoutMode layout = batchLayout;
  static constexpr bool ibShare = sharedByPair;
  static constexpr TPosition srcPos = source;
};

template <TPosition position, TPosition scalesAt, CubeFormat cubeFormat, typename Element,
          bool mayTranspose = false, TPosition source = TPosition::GM,
          CubeFormat scalesFormat = cubeFormat, bool scalesMayTranspose = mayTranspose,
          TPosition scalesSource = source>
struct MatmulTypeWithScale
    : MatmulType<position, cubeFormat, Element, mayTranspose, LayoutMode::NONE, false, source> {
  static constexpr TPosition scalePosition = scalesAt;
  static constexpr CubeFormat scaleFormat = scalesFormat;
  static constexpr bool isScaleTrans = scalesMayTranspose;
  static constexpr TPosition srcScalePos = scalesSource;
};

template <TPosition position, TPosition indicesAt, CubeFormat cubeFormat, typename Element,
          bool mayTranspose = false, LayoutMode batchLayout = LayoutMode::NONE,
          bool sharedByPair = false>
struct SparseMatmulType
    : MatmulType<position, cubeFormat, Element, mayTranspose, batchLayout, sharedByPair> {
  static constexpr TPosition indexPosition = indicesAt;
};

// The type in which L0C sums products of T.
template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t<shmsim::is_floating(shmsim::element_type_of<T>), float, int32_t>;
};
template <typename T>
using GetDstType = GetMmDstType<T>;

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

// What a callback that moves a tile out of L0C is told.
struct DataCopyOutParams {
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

template <shmsim::ascendc::matmul::CopyOut copyOut = nullptr,
          shmsim::ascendc::matmul::CopyIn copyA = nullptr,
          shmsim::ascendc::matmul::CopyIn copyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr shmsim::ascendc::matmul::CopyOut DataCopyOutPtr = copyOut;
  static constexpr shmsim::ascendc::matmul::CopyIn CopyA1Ptr = copyA;
  static constexpr shmsim::ascendc::matmul::CopyIn CopyB1Ptr = copyB;
};

namespace Impl {

inline constexpr int32_t L1_SIZE = shmsim::ascendc::kibibytes_by_arch(1024, 512, 512);
inline constexpr int32_t QUEUE_DEPTH = 1;

namespace Detail {

// `Itself` tells a policy from one that a program has derived from it.
#define SHMSIM_MATMUL_POLICY(Name, kind)                                   \
  template <const auto&, typename...>                                      \
  struct Name {                                                            \
    using Itself = Name;                                                   \
    static constexpr auto kPolicy = shmsim::ascendc::matmul::Policy::kind; \
  };
SHMSIM_MATMUL_POLICY(MatmulPolicy, plain)
SHMSIM_MATMUL_POLICY(NBuffer33MatmulPolicy, plain)
SHMSIM_MATMUL_POLICY(TrianUpperMatmulPolicy, upper_triangle)
SHMSIM_MATMUL_POLICY(TrianLowerMatmulPolicy, lower_triangle)
SHMSIM_MATMUL_POLICY(MatmulWithScalePolicy, scaled)
SHMSIM_MATMUL_POLICY(SplitMMatmulPolicy, split_m)
SHMSIM_MATMUL_POLICY(SplitNMatmulPolicy, split_n)
#undef SHMSIM_MATMUL_POLICY

}  // namespace Detail
}  // namespace Impl
// The unused pack lets a program's own function of this name win.
template <typename T, typename Unit, typename... None>
__aicore__ constexpr T CeilAlign(T value, Unit unit, None...) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace AscendC

namespace matmul = AscendC;

#define MATMUL_POLICY_DEFAULT_OF(Default) \
  template <const auto&, typename...>     \
  class MATMUL_POLICY = ::AscendC::Impl::Detail::Default
