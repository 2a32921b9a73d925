// The matrix multiply of the cube unit.
#pragma once

#include "shmsim/ascendc/chip_table/cube.h"
#include "shmsim/ascendc/control.h"
#include "shmsim/ascendc/tensor.h"

namespace AscendC {

// In L0, these make Mmad apply the scales that LoadData has put beside the matrix.
struct mx_fp8_e4m3_t : fp8_e4m3fn_t {};
struct mx_fp8_e5m2_t : fp8_e5m2_t {};
struct mx_fp8_e8m0_t : fp8_e8m0_t {};

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulate,
                       int32_t offset, bool sparse, bool winogradA, bool winogradB)
      : m(rows),
        n(columns),
        k(depth),
        isBias(accumulate),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winogradA),
        enWinogradB(winogradB) {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromBias,
                       bool fromZero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(flag),
        cmatrixSource(fromBias),
        cmatrixInitVal(fromZero) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool disableGemv = false;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace shmsim {

template <>
struct ElementTypeOf<AscendC::mx_fp8_e4m3_t> : ElementTypeOf<fp8_e4m3fn_t> {};
template <>
struct ElementTypeOf<AscendC::mx_fp8_e5m2_t> : ElementTypeOf<fp8_e5m2_t> {};
template <>
struct ElementTypeOf<AscendC::mx_fp8_e8m0_t> : ElementTypeOf<fp8_e8m0_t> {};

}  // namespace shmsim

namespace shmsim::ascendc {

enum class MmadForm : uint8_t { dense, scaled, sparse };

// Floats of 4 bits exist only with scales.
template <typename T>
inline constexpr bool kHasScales =
    __is_same(T, AscendC::mx_fp8_e4m3_t) || __is_same(T, AscendC::mx_fp8_e5m2_t) ||
    __is_same(T, fp4x2_e2m1_t) || __is_same(T, fp4x2_e1m2_t);

template <typename A, typename B>
inline constexpr MmadForm kFormOfTypes =
    kHasScales<A> && kHasScales<B> ? MmadForm::scaled : MmadForm::dense;

struct Matrix {
  Operand operand;
  ElementType type;
};

struct MmadCall {
  MmadForm form;
  Matrix c;
  Matrix a;
  Matrix b;
  AscendC::MmadParams params;
  uint32_t bias_address;
};

__aicore__ void multiply_matrices(const MmadCall& call);

// The instruction knows the memory, so a tensor that nothing has placed works on a card too.
template <typename T>
__aicore__ inline Matrix matrix_in(AscendC::TPosition memory,
                                   const AscendC::LocalTensor<T>& tensor) {
  Operand start = operand(tensor);
  if (start.position == AscendC::TPosition::VECCALC && tensor.GetLength() == 0) {
    start.position = memory;
  }
  return {start, element_type_of<T>};
}

template <MmadForm kForm, typename C, typename A, typename B>
__aicore__ inline void multiply_tensors(const AscendC::LocalTensor<C>& c,
                                        const AscendC::LocalTensor<A>& a,
                                        const AscendC::LocalTensor<B>& b,
                                        const AscendC::MmadParams& params, uint32_t bias_address) {
  if constexpr (kForm == MmadForm::dense) {
    chip_table::require<chip_table::MmadOfPair, A, B>();
  } else if constexpr (kForm == MmadForm::scaled) {
    chip_table::require<chip_table::MmadMxOfPair, A, B>();
  } else {
    chip_table::require<chip_table::MmadWithSparseOfPair, A, B>();
  }
  chip_table::require<chip_table::MmadInto, A, C>();
  using AscendC::TPosition;
  multiply_matrices({kForm, matrix_in(TPosition::CO1, c), matrix_in(TPosition::A2, a),
                     matrix_in(TPosition::B2, b), params, bias_address});
}

}  // namespace shmsim::ascendc

namespace AscendC {

#define SHMSIM_MMAD(Name, form)                                                    \
  template <typename T, typename U, typename S = U>                                \
  __aicore__ inline void Name(const LocalTensor<T>& c, const LocalTensor<U>& a,    \
                              const LocalTensor<S>& b, const MmadParams& params) { \
    using namespace shmsim::ascendc;                                               \
    multiply_tensors<form>(c, a, b, params, 0);                                    \
  }                                                                                \
  template <typename T, typename U, typename S, typename V>                        \
  __aicore__ inline void Name(const LocalTensor<T>& c, const LocalTensor<U>& a,    \
                              const LocalTensor<S>& b, const LocalTensor<V>& bias, \
                              MmadParams params) {                                 \
    using namespace shmsim::ascendc;                                               \
    params.cmatrixSource = GetPhyType(operand(bias).position) == Hardware::BIAS;   \
    multiply_tensors<form>(c, a, b, params, bias.address_.bufferAddr);             \
  }
SHMSIM_MMAD(Mmad, (kFormOfTypes<U, S>))
SHMSIM_MMAD(MmadMx, MmadForm::scaled)
SHMSIM_MMAD(MmadWithSparse, MmadForm::sparse)
#undef SHMSIM_MMAD

__aicore__ inline void SetHF32Mode(bool enable) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::SetHF32Mode>();
  shmsim::ascendc::set_control_bits(46, 46, enable);
}
__aicore__ inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
__aicore__ inline void SetHF32TransMode(bool towardZero) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::SetHF32Mode>();
  shmsim::ascendc::set_control_bits(47, 47, towardZero);
}
__aicore__ inline void SetHF32TransMode(HF32TransMode mode) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO);
}

// The order in which a card produces the tiles of a result. It changes no value.
__aicore__ inline void SetMMLayoutTransform(bool) {}
__aicore__ inline void SetMMRowMajor() {}
__aicore__ inline void SetMMColumnMajor() {}

}  // namespace AscendC
