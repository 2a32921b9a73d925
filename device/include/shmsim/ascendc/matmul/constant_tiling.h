// Tilings that are known when the kernel is compiled.
#pragma once

#include <tuple>

#include "kernel_tiling/kernel_tiling.h"
#include "shmsim/ascendc/matmul/l1_steps.h"
#include "shmsim/ascendc/matmul/types.h"

// clang-format off
#define SHMSIM_CONSTANT_TILING_FIELDS(X)                                                       \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK)            \
  X(baseM) X(baseN) X(baseK) X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength)  \
  X(iterateOrder) X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize) X(stepKa)         \
  X(stepKb) X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C)                   \
  X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD)              \
  X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD)              \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2)            \
  X(BatchNum) X(mxTypePara)
// clang-format on

// A field of -1 is left to the TCubeTiling that the kernel is given.
struct MatmulApiStaticTiling {
#define SHMSIM_FIELD(name) int32_t name = -1;
  SHMSIM_CONSTANT_TILING_FIELDS(SHMSIM_FIELD)
#undef SHMSIM_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace shmsim::ascendc::matmul {

constexpr void impose(TCubeTiling&, const MatmulConfig&) {}
constexpr void impose(TCubeTiling& tiling, const MatmulApiStaticTiling& constants) {
#define SHMSIM_FIELD(name) tiling.name = constants.name == -1 ? tiling.name : constants.name;
  SHMSIM_CONSTANT_TILING_FIELDS(SHMSIM_FIELD)
#undef SHMSIM_FIELD
}
#undef SHMSIM_CONSTANT_TILING_FIELDS

template <typename Type, typename = void>
inline constexpr bool kIsScaled = false;
template <typename Type>
inline constexpr bool kIsScaled<Type, std::void_t<decltype(Type::scalePosition)>> = true;

template <typename Type, typename = void>
inline constexpr bool kIsSparse = false;
template <typename Type>
inline constexpr bool kIsSparse<Type, std::void_t<decltype(Type::indexPosition)>> = true;

// What a base block takes in L1, whichever way round it lies.
template <typename Type>
constexpr int64_t l1_block_bytes(int64_t lines, int64_t depth) {
  const int64_t scales = kIsScaled<Type> ? scale_bytes(lines, depth) : 0;
  return scales + (AscendC::PhyPosIsL1(Type::pos)
                       ? 0
                       : block_bytes(lines, depth, kElementBits<typename Type::T>, true));
}

}  // namespace shmsim::ascendc::matmul

namespace AscendC {

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = Impl::L1_SIZE) {
  namespace matmul = shmsim::ascendc::matmul;
  using shmsim::ascendc::bytes_of;
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM * config.basicN * config.basicK == 0) {
    return tiling;
  }
  tiling.baseM = config.basicM;
  tiling.baseN = config.basicN;
  tiling.baseK = config.basicK;
  tiling.isBias = config.enableSetBias;
  tiling.dbL0A = 2 * bytes_of<typename A::T>(config.basicM * config.basicK) > ASC_L0A_SIZE ? 1 : 2;
  tiling.dbL0B = 2 * bytes_of<typename B::T>(config.basicN * config.basicK) > ASC_L0B_SIZE ? 1 : 2;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) {
    return tiling;
  }
  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  tiling.iterateOrder = tiling.shareMode = tiling.shareUbSize = tiling.transLength = 0;
  tiling.dbL0C = 1;
  tiling.shareL0CSize = tiling.baseM * tiling.baseN * sizeof(float);
  const int64_t columns_bytes = tiling.baseN * (sizeof(float) + sizeof(uint64_t));
  tiling.shareL1Size = matmul::choose_l1_steps(
      tiling, matmul::l1_block_bytes<A>(tiling.baseM, tiling.baseK),
      matmul::l1_block_bytes<B>(tiling.baseN, tiling.baseK), l1Size - columns_bytes);
  return tiling;
}

// Each shape is a tuple of constants: M, N and K, and perhaps another K for B.
template <class A, class B, class C, class Bias, class Single, class InL1, class Base>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = Impl::L1_SIZE) {
  namespace matmul = shmsim::ascendc::matmul;
  constexpr int64_t kM = std::get<0>(InL1()), kN = std::get<1>(InL1()), kKa = std::get<2>(InL1());
  constexpr int64_t kKb = std::get<std::tuple_size_v<InL1> - 1>(InL1());
  if (kM * kN * kKa * kKb == 0) {
    return GetMatmulApiTiling<A, B, C, Bias>(config, l1Size);
  }
  MatmulConfig shaped = config;
  matmul::amend(
      shaped, MatmulShapeParams{std::get<0>(Single()), std::get<1>(Single()), std::get<2>(Single()),
                                std::get<0>(Base()), std::get<1>(Base()), std::get<2>(Base())});
  MatmulApiStaticTiling tiling = GetMatmulApiTiling<A, B, C, Bias>(shaped, l1Size);
  tiling.Kb = std::get<std::tuple_size_v<Single> - 1>(Single());
  tiling.stepM = matmul::pieces(kM, tiling.baseM);
  tiling.stepN = matmul::pieces(kN, tiling.baseN);
  tiling.stepKa = matmul::pieces(kKa, tiling.baseK);
  tiling.stepKb = matmul::pieces(kKb, tiling.baseK);
  tiling.depthA1 = 2 * tiling.stepM * tiling.stepKa;
  tiling.depthB1 = 2 * tiling.stepN * tiling.stepKb;
  return tiling;
}

}  // namespace AscendC
