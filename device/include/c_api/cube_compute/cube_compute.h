// The matrix multiply, and its modes.
#pragma once

#include "shmsim/c_api/calls.h"

namespace shmsim::ascendc::c_api {

// The upper half of the result's pointer is the address of the bias.
template <MmadForm kForm, typename C, typename A, typename B>
__aicore__ inline void multiply(__cc__ C* c, __ca__ A* a, __cb__ B* b,
                                const AscendC::MmadParams& params) {
  if constexpr (kForm == MmadForm::dense) {
    SHMSIM_REQUIRE(MmadOfPair, A, B);
  } else if constexpr (kForm == MmadForm::scaled) {
    SHMSIM_REQUIRE(MmadMxOfPair, A, B);
  } else {
    SHMSIM_REQUIRE(MmadWithSparseOfPair, A, B);
  }
  SHMSIM_REQUIRE(MmadInto, A, C);
  Operand result = l0c(c);
  const auto bias = static_cast<uint32_t>(result.address >> 32);
  result.address = static_cast<uint32_t>(result.address);
  multiply_matrices({kForm,
                     {result, element_type_of<C>},
                     {l0a(a), element_type_of<A>},
                     {l0b(b), element_type_of<B>},
                     params,
                     bias});
}

}  // namespace shmsim::ascendc::c_api

namespace shmsim::ascendc::c_api::calls {

// `by_chip` aligns k on dav-2201, and turns off the vector form of one row on dav-3510.
#define SHMSIM_MMAD(name, form, chips, of_4_bits)                                            \
  template <typename T, typename A, typename B>                                              \
  __aicore__ inline void name(__cc__ T* c, __ca__ A* a, __cb__ B* b, uint16_t m, uint16_t k, \
                              uint16_t n, uint8_t unit_flag, bool by_chip, bool from_bias,   \
                              bool from_zero) {                                              \
    SHMSIM_C_ON(chips);                                                                      \
    static_assert((element_type_of<A> == ElementType::int4) == (of_4_bits),                  \
                  "asc_mmad_s4 is for int4b_t, and no other product is");                    \
    AscendC::MmadParams params(m, n, k, unit_flag, from_bias, from_zero);                    \
    (kArch == 3510 ? params.disableGemv : params.kDirectionAlign) = by_chip;                 \
    multiply<MmadForm::form>(c, a, b, params);                                               \
  }
#define SHMSIM_WITH_OFFSETS(name)                                                            \
  template <typename T, typename A, typename B>                                              \
  __aicore__ inline void name(__cc__ T* c, __ca__ A* a, __cb__ B* b, uint16_t m, uint16_t k, \
                              uint16_t n, uint8_t /*reserved*/, uint8_t /*weight_offset*/,   \
                              uint8_t unit_flag, bool aligns_k, bool offsets_weights,        \
                              bool from_bias, bool from_zero) {                              \
    SHMSIM_C_ON(2201);                                                                       \
    if (offsets_weights) {                                                                   \
      refuse_argument(#name, "is_weight_offset");                                            \
    }                                                                                        \
    name(c, a, b, m, k, n, unit_flag, aligns_k, from_bias, from_zero);                       \
  }
SHMSIM_MMAD(asc_mmad, dense, Both, false)
SHMSIM_MMAD(asc_mmad_s4, dense, 2201, true)
SHMSIM_MMAD(asc_mmad_mx, scaled, 3510, false)
SHMSIM_WITH_OFFSETS(asc_mmad)
SHMSIM_WITH_OFFSETS(asc_mmad_s4)
#undef SHMSIM_WITH_OFFSETS
#undef SHMSIM_MMAD

template <typename T, typename A>
__aicore__ inline void asc_mmad_sparse(__cc__ T* c, __ca__ A* a, __cb__ A* b, uint16_t m,
                                       uint16_t k, uint16_t n, uint8_t unit_flag, bool from_bias,
                                       bool from_zero) {
  multiply<MmadForm::sparse>(c, a, b, {m, n, k, unit_flag, from_bias, from_zero});
}
SHMSIM_C_SYNC(asc_mmad)
SHMSIM_C_SYNC(asc_mmad_s4)
SHMSIM_C_SYNC(asc_mmad_mx)
SHMSIM_C_SYNC(asc_mmad_sparse)

__aicore__ inline void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
__aicore__ inline void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
__aicore__ inline void asc_enable_hf32_trans(uint32_t mode) {
  AscendC::SetHF32TransMode(mode != 0);
}
__aicore__ inline void asc_set_mmad_direction_m() { AscendC::SetMMColumnMajor(); }
__aicore__ inline void asc_set_mmad_direction_n() { AscendC::SetMMRowMajor(); }
SHMSIM_C_CALL void asc_enable_hif8() {
  SHMSIM_C_ON(3510);
  set_control_bits(45, 45, 1);
}
SHMSIM_C_CALL void asc_enable_fp8() {
  SHMSIM_C_ON(3510);
  set_control_bits(45, 45, 0);
}

// ---- For the copies out of L0C ----

// The addresses are in the Fixpipe's buffer: that of the scales in units of 128 bytes.
SHMSIM_C_CALL void asc_set_l0c2gm_config(uint64_t relu, uint64_t scales, bool unit_flag) {
  SHMSIM_C_ON(Both);
  set(Setting::result_relu, relu);
  set(Setting::result_scales, scales);
  set(Setting::result_unit_flag, unit_flag);
  set_result_scales({scales * 128, 0, AscendC::TPosition::C2PIPE2GM, false}, unit_flag);
}

#define SHMSIM_GETTER(name, setting) \
  SHMSIM_C_CALL uint64_t name() {    \
    SHMSIM_C_ON(2201);               \
    return get(Setting::setting);    \
  }
SHMSIM_GETTER(asc_get_l0c2gm_relu, result_relu)
SHMSIM_GETTER(asc_get_l0c2gm_prequant, result_scales)
SHMSIM_GETTER(asc_get_l0c2gm_unitflag, result_unit_flag)
#undef SHMSIM_GETTER

SHMSIM_C_CALL void asc_set_l0c2gm_nz2nd(uint64_t count, uint64_t src_stride, uint64_t dst_stride) {
  SHMSIM_C_ON(3510);
  set_result_matrices(count, src_stride, dst_stride);
}

}  // namespace shmsim::ascendc::c_api::calls
