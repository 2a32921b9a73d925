// The compiler's own calls that unfold a feature map into a matrix, before dav-3510.
#pragma once

#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/ascendc/intrinsics/operands.h"

// From the lowest bits on: 16 for the width and the height, and 8 for each side's padding.
#define SHMSIM_FEATURE_MAP(name, side)                                                           \
  __aicore__ inline void name(uint64_t word) {                                                   \
    const uint8_t pads[] = {static_cast<uint8_t>(word >> 32), static_cast<uint8_t>(word >> 40),  \
                            static_cast<uint8_t>(word >> 48), static_cast<uint8_t>(word >> 56)}; \
    AscendC::SetFmatrix(word >> 16 & 0xFFFF, word & 0xFFFF, pads, AscendC::FmatrixMode::side);   \
  }
SHMSIM_FEATURE_MAP(set_fmatrix, FMATRIX_LEFT)
SHMSIM_FEATURE_MAP(set_fmatrix_b, FMATRIX_RIGHT)
#undef SHMSIM_FEATURE_MAP

// 16 bits for the stride, 8 for the repeats, and one for their direction.
__aicore__ inline void set_l3d_rpt(uint64_t word) {
  AscendC::SetLoadDataRepeat({static_cast<uint16_t>(word), static_cast<uint8_t>(word >> 16),
                              static_cast<uint8_t>(word >> 24 & 1)});
}

#define SHMSIM_UNFOLD(side, qualifier)                                                            \
  template <typename T>                                                                           \
  __aicore__ void img2colv2_cbuf_to_##side(                                                       \
      qualifier T* to, __cbuf__ T* from, uint16_t k_size, uint16_t m_size, uint16_t k_start,      \
      uint16_t m_start, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,   \
      uint8_t dilation_w, uint8_t dilation_h, bool wide_filter, bool tall_filter, bool transpose, \
      bool right_map, uint16_t channels) {                                                        \
    using namespace shmsim::ascendc;                                                              \
    unfold<false, false, T>(                                                                      \
        tensor_at<T>(to), tensor_at<T>(from),                                                     \
        {{},        0,        0,        channels,    k_size,      m_size,     k_start,            \
         m_start,   stride_w, stride_h, filter_w,    filter_h,    dilation_w, dilation_h,         \
         transpose, false,    T{},      wide_filter, tall_filter, right_map});                    \
  }
SHMSIM_UNFOLD(ca, __ca__)
SHMSIM_UNFOLD(cb, __cb__)
#undef SHMSIM_UNFOLD
