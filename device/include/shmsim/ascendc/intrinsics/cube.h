// The compiler's own calls for the cube unit.
#pragma once

#include "shmsim/ascendc/cube/fixpipe.h"
#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/ascendc/intrinsics/operands.h"

__aicore__ inline void set_padding(uint64_t bits) { shmsim::ascendc::set_image_padding(bits); }

template <typename C, typename A, typename B>
__aicore__ inline void mad(__cc__ C* c, __ca__ A* a, __cb__ B* b, uint16_t m, uint16_t k,
                           uint16_t n, uint8_t unit_flag, bool align_or_no_gemv, bool from_bias,
                           bool from_zero) {
  using namespace shmsim::ascendc;
  AscendC::MmadParams params(m, n, k, unit_flag, from_bias, from_zero);
  (kArch == 3510 ? params.disableGemv : params.kDirectionAlign) = align_or_no_gemv;
  multiply_tensors<MmadForm::dense>(tensor_at<C>(c), tensor_at<A>(a), tensor_at<B>(b), params, 0);
}

#if SHMSIM_ARCH == 3510

// The scales of a matrix are named by a sixteenth of its address.
#define SHMSIM_LOADS(side, qualifier, position)                                                    \
  template <typename T>                                                                            \
  __aicore__ inline void load_cbuf_to_##side(                                                      \
      qualifier T* to, __cbuf__ T* from, uint16_t m_start, uint16_t k_start, uint8_t m_tiles,      \
      uint8_t k_tiles, int16_t from_stride, uint16_t to_stride, bool transpose) {                  \
    using namespace shmsim::ascendc;                                                               \
    load_matrix(operand_at(to), operand_at(from),                                                  \
                {m_start, k_start, m_tiles, k_tiles, from_stride, to_stride, transpose, 0},        \
                8 * sizeof(T));                                                                    \
  }                                                                                                \
  template <typename T>                                                                            \
  __aicore__ inline void load_cbuf_to_##side##_s4(                                                 \
      qualifier T* to, __cbuf__ T* from, uint16_t m_start, uint16_t k_start, uint8_t m_tiles,      \
      uint8_t k_tiles, int16_t from_stride, uint16_t to_stride, bool transpose) {                  \
    using namespace shmsim::ascendc;                                                               \
    load_matrix(operand_at(to), operand_at(from),                                                  \
                {m_start, k_start, m_tiles, k_tiles, from_stride, to_stride, transpose, 0}, 4);    \
  }                                                                                                \
  __aicore__ inline void load_cbuf_to_##side##_mx(                                                 \
      uint64_t to, const __cbuf__ void* from, uint16_t x_start, uint16_t y_start, uint8_t x_tiles, \
      uint8_t y_tiles, uint16_t from_stride, uint16_t to_stride) {                                 \
    using namespace shmsim::ascendc;                                                               \
    load_scales({to * 16, 0, AscendC::TPosition::position, false}, operand_at(from),               \
                {x_start, y_start, x_tiles, y_tiles, from_stride, to_stride});                     \
  }

#else

enum addr_cal_mode_t { inc };
namespace __cce_scalar {
using ::addr_cal_mode_t;
}

#define SHMSIM_LOADS(side, qualifier, position)                                                 \
  template <typename T>                                                                         \
  __aicore__ inline void load_cbuf_to_##side(                                                   \
      qualifier T* to, __cbuf__ T* from, uint16_t start, uint8_t repeats, uint16_t from_stride, \
      uint16_t to_gap, uint8_t sid, bool transpose, uint8_t descending) {                       \
    using shmsim::ascendc::tensor_at;                                                           \
    AscendC::LoadData(tensor_at<T>(to), tensor_at<T>(from),                                     \
                      AscendC::LoadData2DParams(start, repeats, from_stride, sid, to_gap,       \
                                                transpose, descending));                        \
  }                                                                                             \
  template <typename T>                                                                         \
  __aicore__ inline void load_cbuf_to_##side##_transpose(                                       \
      qualifier T* to, __cbuf__ T* from, uint16_t start, uint8_t repeats, uint16_t from_stride, \
      uint16_t to_gap, uint8_t descending, uint16_t to_tile_gap) {                              \
    using shmsim::ascendc::tensor_at;                                                           \
    AscendC::LoadDataWithTranspose(                                                             \
        tensor_at<T>(to), tensor_at<T>(from),                                                   \
        AscendC::LoadData2dTransposeParams(start, repeats, from_stride, to_gap, to_tile_gap,    \
                                           descending));                                        \
  }

// Words of 16 bits: the number of matrices, and their strides in L0C and in GM.
__aicore__ inline void set_nd_para(uint64_t words) {
  AscendC::SetFixpipeNz2ndFlag(words & 0xFFFF, words >> 16 & 0xFFFF, words >> 32 & 0xFFFF);
}
__aicore__ inline void set_quant_pre(uint64_t word) { AscendC::SetFixpipePreQuantFlag(word); }

// Bits 8 to 15 are the address of the scales, in units of 128 bytes. The last clears the unit
// flags.
__aicore__ inline void set_fpc(uint64_t word) {
  const auto scales = reinterpret_cast<__fbuf__ void*>((word >> 8 & 0xFF) * 128);
  AscendC::SetFixPipeConfig(shmsim::ascendc::tensor_at<uint64_t>(scales), word >> 63 != 0);
}

#define SHMSIM_RESULTS(name, qualifier)                                                        \
  template <typename T, typename U, typename Relu>                                             \
  __aicore__ inline void copy_matrix_cc_to_##name(                                             \
      qualifier T* to, __cc__ U* from, uint8_t /*sid*/, uint16_t columns, uint16_t rows,       \
      uint32_t to_stride, uint16_t from_stride, uint8_t unit_flag, QuantMode_t quantization,   \
      Relu relu, bool split, bool row_major) {                                                 \
    using shmsim::ascendc::tensor_at;                                                          \
    AscendC::DataCopyCO12DstParams params(columns, rows, to_stride, from_stride, quantization, \
                                          static_cast<uint8_t>(relu), split, row_major);       \
    params.unitFlag = unit_flag;                                                               \
    AscendC::DataCopy(tensor_at<T>(to), tensor_at<U>(from), params);                           \
  }
SHMSIM_RESULTS(gm, __gm__)
SHMSIM_RESULTS(cbuf, __cbuf__)
#undef SHMSIM_RESULTS

// The same arguments, as the fields of two words. The quantisation is a QuantMode_t's value.
template <typename T, typename U>
__aicore__ void copy_matrix_cc_to_gm(__gm__ T* to, __cc__ U* from, uint64_t shape, uint64_t modes) {
  copy_matrix_cc_to_gm(to, from, 0, shape >> 4 & 0xFFF, shape >> 16 & 0xFFFF, shape >> 32,
                       modes & 0xFFFF, modes >> 32 & 3,
                       static_cast<QuantMode_t>(modes >> 34 & 0x1F), modes >> 39 & 7,
                       (modes >> 42 & 1) != 0, (modes >> 43 & 1) != 0);
}

#endif

SHMSIM_LOADS(ca, __ca__, A2)
SHMSIM_LOADS(cb, __cb__, B2)
#undef SHMSIM_LOADS
