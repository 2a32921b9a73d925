// Copies into and out of the buffers of the cube unit.
#pragma once

#include "c_api/vector_datamove/vector_datamove.h"
#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/c_api/calls.h"

enum QuantMode_post { NoConv };

namespace shmsim::ascendc::c_api {

// The strides of the source are in bytes, and those of the target have been set.
template <typename T>
__aicore__ inline void copy_to_set_nz(Operand to, Operand from, bool column_major,
                                      uint64_t line_stride, uint16_t rows, uint32_t columns,
                                      uint64_t matrix_stride, bool small_blocks) {
  const uint64_t shape = get(Setting::nz_shape);
  const auto field = [shape](int index) { return static_cast<uint16_t>(shape >> 16 * index); };
  copy_to_nz(to, from,
             {{field(0), rows, columns, matrix_stride / sizeof(T), line_stride / sizeof(T),
               field(2), field(1), static_cast<uint32_t>(field(3) * 32 / sizeof(T))},
              sizeof(T),
              column_major,
              small_blocks && columns <= 4});
}

// Through a pointer to void, the mode says what is written.
template <typename T, typename Source>
__aicore__ inline ElementType result_type(uint64_t mode) {
  if constexpr (chip_table::kTypeOf<T> != chip_table::kAnyType) {
    return element_type_of<T>;
  } else {
    return type_written_by(mode, element_type_of<Source>);
  }
}

// For the steps after the first quantisation, all of which must be off.
template <typename... Steps>
__aicore__ inline void refuse_later_steps(const char* call, Steps... steps) {
  if ((... || (steps != 0))) {
    refuse_argument(call,
                    "clipping, a second quantisation or ReLU, an element-wise step, "
                    "padding of C0 or a broadcast");
  }
}

template <typename T, typename Source>
__aicore__ inline FixpipeCall result_move(Operand to, __cc__ Source* from, uint16_t n, uint16_t m,
                                          uint32_t dst_stride, uint16_t src_stride,
                                          uint8_t unit_flag, uint64_t mode, bool splits_channels,
                                          bool into_rows, bool into_columns = false) {
  using AscendC::CO2Layout;
  FixpipeCall call = {{to, result_type<T, Source>(mode)},
                      {l0c(from), element_type_of<Source>},
                      into_rows      ? CO2Layout::ROW_MAJOR
                      : into_columns ? CO2Layout::COLUMN_MAJOR
                                     : CO2Layout::NZ,
                      {n, m, src_stride, dst_stride}};
  call.shape.unitFlag = unit_flag;
  call.shape.isChannelSplit = splits_channels;
  call.nz_stride_in_blocks = kArch != 3510;
  return call;
}

}  // namespace shmsim::ascendc::c_api

namespace shmsim::ascendc::c_api::calls {

// ---- Into L1 ----

#define SHMSIM_GM_TO_L1 __cbuf__ T *dst, __gm__ Like<T>*src

SHMSIM_C_CALL void asc_copy_gm2l1(__cbuf__ void* dst, __gm__ void* src, uint32_t size) {
  SHMSIM_C_ON(2201);
  copy_bytes(l1(dst), gm(src), size);
}
SHMSIM_C_CALL void asc_copy_gm2l1(__cbuf__ void* dst, __gm__ void* src, uint16_t count,
                                  uint16_t length, uint16_t src_gap, uint16_t dst_gap) {
  SHMSIM_C_ON(2201);
  copy_blocks(l1(dst), gm(src), {count, length, src_gap, dst_gap});
}
// Pointers to these types mean fractals, where any others mean the blocks above.
template <typename T,
          std::enable_if_t<chip_table::kTypeOf<T> != chip_table::kAnyType &&
                               meet(chip_table::kTypeOf<T>, chip_table::c_api::kInFractals),
                           bool> = true>
__aicore__ inline void asc_copy_gm2l1(__cbuf__ T* dst, __gm__ T* src, uint16_t start,
                                      uint8_t repeat, uint16_t src_stride, uint16_t dst_gap) {
  SHMSIM_C_ON(2201);
  load_tiles(l1(dst), gm(src), {start, repeat, src_stride, 0, dst_gap, false, 0}, kElementBits<T>);
}
SHMSIM_C_CALL void asc_copy_gm2l1(__cbuf__ void* dst, __gm__ void* src, uint32_t count,
                                  uint32_t length, uint8_t pad_mode, uint64_t src_stride,
                                  uint32_t dst_stride) {
  SHMSIM_C_ON(3510);
  if (pad_mode != 0) {
    refuse_argument("asc_copy_gm2l1", "a pad_func_mode");
  }
  copy_rows({"asc_copy_gm2l1", l1(dst), gm(src), count, 32 * length, 32 * src_stride,
             32 * uint64_t{dst_stride}});
}
SHMSIM_C_CALL void asc_copy_gm2l1(__cbuf__ T*, __gm__ T*, uint32_t, uint32_t, uint16_t, uint16_t,
                                  uint16_t, uint8_t, uint8_t) {
  static_assert(kSimulated<T>, "shmsim does not simulate asc_copy_gm2l1 with a decomp_mode");
}
SHMSIM_C_SYNC(asc_copy_gm2l1)

SHMSIM_C_CALL void asc_set_gm2l1_pad(uint32_t bits) {
  SHMSIM_C_ON(3510);
  set(Setting::l1_pad_value, bits);
}
SHMSIM_C_CALL void asc_copy_gm2l1_align(SHMSIM_GM_TO_L1, uint32_t count, uint32_t length,
                                        uint8_t left, uint8_t right, bool pads_with_constant,
                                        uint8_t l2, uint64_t src_stride, uint32_t dst_stride) {
  SHMSIM_REQUIRE(c_api::LanesOfBits, T);
  copy_rows({"asc_copy_gm2l1_align", l1(dst), gm(src, l2), count, length, src_stride, dst_stride,
             sizeof(T), left, right, pads_with_constant});
}
SHMSIM_C_SYNC(asc_copy_gm2l1_align)

SHMSIM_C_CALL void asc_copy_gm2l1_nd2nz(SHMSIM_GM_TO_L1, uint16_t matrices, uint16_t rows,
                                        uint16_t columns, uint16_t src_matrix_stride,
                                        uint16_t src_row_stride, uint16_t dst_block_stride,
                                        uint16_t dst_row_stride, uint16_t dst_matrix_stride) {
  SHMSIM_C_ON(2201);
  SHMSIM_REQUIRE(c_api::PaddedLoad, T);
  copy_to_nz(l1(dst), gm(src),
             {{matrices, rows, columns, src_matrix_stride, src_row_stride, dst_block_stride,
               dst_row_stride, dst_matrix_stride},
              sizeof(T),
              false,
              false});
}
#define SHMSIM_INTO_NZ(name, column_major)                                                  \
  SHMSIM_C_CALL void name(SHMSIM_GM_TO_L1, uint64_t line_stride, uint8_t l2, uint16_t rows, \
                          uint32_t columns, uint64_t matrix_stride, bool small_blocks) {    \
    SHMSIM_REQUIRE(c_api::LanesOfBits, T);                                                  \
    copy_to_set_nz<T>(l1(dst), gm(src, l2), column_major, line_stride, rows, columns,       \
                      matrix_stride, small_blocks);                                         \
  }                                                                                         \
  SHMSIM_C_SYNC(name)
SHMSIM_INTO_NZ(asc_copy_gm2l1_nd2nz, false)
SHMSIM_INTO_NZ(asc_copy_gm2l1_dn2nz, true)
#undef SHMSIM_INTO_NZ
#undef SHMSIM_GM_TO_L1

// ---- Filling with the bits of a value, whatever the pointer's type ----

#define SHMSIM_FILL_WITH(name, Target, to, chips, Value)                                    \
  SHMSIM_C_CALL void name(Target T* dst, Value value, const asc_fill_value_config& shape) { \
    SHMSIM_C_ON(chips);                                                                     \
    SHMSIM_REQUIRE(FillOfTiles, T);                                                         \
    fill_tiles(to(dst),                                                                     \
               {static_cast<uint16_t>(shape.repeat), static_cast<uint16_t>(shape.blk_num),  \
                static_cast<uint16_t>(shape.dst_gap), to_bits(value)},                      \
               sizeof value);                                                               \
  }
#define SHMSIM_FILL(name, ...)                    \
  SHMSIM_FILL_WITH(name, __VA_ARGS__, half)       \
  SHMSIM_FILL_WITH(name, __VA_ARGS__, bfloat16_t) \
  SHMSIM_FILL_WITH(name, __VA_ARGS__, uint32_t)   \
  SHMSIM_C_SYNC(name)
SHMSIM_FILL(asc_fill_l1, __cbuf__, l1, Both)
SHMSIM_FILL(asc_fill_l0a, __ca__, l0a, 2201)
SHMSIM_FILL(asc_fill_l0b, __cb__, l0b, 2201)
#undef SHMSIM_FILL
#undef SHMSIM_FILL_WITH

// ---- Into L0A and L0B ----

#define SHMSIM_TILES(name, Target, to, Source, from)                                          \
  SHMSIM_C_CALL void name(Target T* dst, Source Like<T>* src, uint16_t start, uint8_t repeat, \
                          uint16_t src_stride, uint16_t dst_gap) {                            \
    SHMSIM_C_ON(2201);                                                                        \
    load_tiles(to(dst), from(src), {start, repeat, src_stride, 0, dst_gap, false, 0},         \
               kElementBits<T>);                                                              \
  }
#define SHMSIM_MATRIX(name, Target, to, transposes)                                           \
  SHMSIM_C_CALL void name(Target T* dst, __cbuf__ T* src, uint16_t m_start, uint16_t k_start, \
                          uint8_t m_step, uint8_t k_step, int16_t src_stride,                 \
                          uint16_t dst_stride) {                                              \
    SHMSIM_C_ON(3510);                                                                        \
    load_matrix(to(dst), l1(src),                                                             \
                {m_start, k_start, m_step, k_step, src_stride, dst_stride, transposes, 0},    \
                kElementBits<T>);                                                             \
  }
#define SHMSIM_IMAGE(name, Target, to)                                                            \
  SHMSIM_C_CALL void name(Target T* dst, __cbuf__ T* src, uint16_t k_size, uint16_t m_size,       \
                          uint16_t k_start, uint16_t m_start, uint8_t stride_w, uint8_t stride_h, \
                          uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,                 \
                          uint8_t dilation_h, bool wide_filter, bool tall_filter, bool transpose, \
                          bool right_map, uint16_t channels) {                                    \
    SHMSIM_C_ON(Both);                                                                            \
    const uint16_t extent[] = {k_size, m_size, k_start, m_start};                                 \
    const uint8_t filter[] = {stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h};    \
    load_image(to(dst), l1(src),                                                                  \
               {channels, transpose, false, wide_filter, tall_filter, right_map, to_bits(extent), \
                to_bits(filter)},                                                                 \
               kElementBits<T>);                                                                  \
  }
// `dst` is a 16th of the address of the matrix that the scales belong to.
#define SHMSIM_SCALES(name, position)                                                            \
  SHMSIM_C_CALL void name(uint64_t dst, __cbuf__ fp8_e8m0_t* src, uint16_t x_start,              \
                          uint16_t y_start, uint8_t x_step, uint8_t y_step, uint16_t src_stride, \
                          uint16_t dst_stride) {                                                 \
    SHMSIM_C_ON(3510);                                                                           \
    load_scales({16 * dst, 0, AscendC::TPosition::position, false}, l1(src),                     \
                {x_start, y_start, x_step, y_step, src_stride, dst_stride});                     \
  }
#define SHMSIM_LOADS(to, Target, position)                      \
  SHMSIM_TILES(asc_copy_gm2##to, Target, to, __gm__, gm)        \
  SHMSIM_TILES(asc_copy_l12##to, Target, to, __cbuf__, l1)      \
  SHMSIM_MATRIX(asc_copy_l12##to, Target, to, false)            \
  SHMSIM_MATRIX(asc_copy_l12##to##_transpose, Target, to, true) \
  SHMSIM_IMAGE(asc_copy_l12##to, Target, to)                    \
  SHMSIM_SCALES(asc_copy_l12##to##_mx, position)                \
  SHMSIM_C_SYNC(asc_copy_gm2##to)                               \
  SHMSIM_C_SYNC(asc_copy_l12##to)                               \
  SHMSIM_C_SYNC(asc_copy_l12##to##_transpose)                   \
  SHMSIM_C_SYNC(asc_copy_l12##to##_mx)
SHMSIM_LOADS(l0a, __ca__, A2)
SHMSIM_LOADS(l0b, __cb__, B2)
#undef SHMSIM_LOADS
#undef SHMSIM_SCALES
#undef SHMSIM_IMAGE
#undef SHMSIM_MATRIX
#undef SHMSIM_TILES

// The last two say whether the source descends and give the gap between the target's fractals on
// dav-2201. On dav-3510 they are that gap, and the gap between the source's fractals.
#define SHMSIM_SQUARES(name, Target, to, chips)                                             \
  SHMSIM_C_CALL void name(Target T* dst, __cbuf__ T* src, uint16_t start, uint8_t repeat,   \
                          uint16_t src_stride, uint16_t dst_gap, uint16_t first,            \
                          uint16_t second) {                                                \
    SHMSIM_C_ON(chips);                                                                     \
    using Params = std::conditional_t<kArch == 3510, AscendC::LoadData2dTransposeParamsV2,  \
                                      AscendC::LoadData2dTransposeParams>;                  \
    load_squares(to(dst), l1(src),                                                          \
                 Params(start, repeat, src_stride, dst_gap, kArch == 3510 ? first : second, \
                        kArch == 3510 ? second : first != 0),                               \
                 kElementBits<T>);                                                          \
  }                                                                                         \
  SHMSIM_C_SYNC(name)
SHMSIM_SQUARES(asc_copy_l12l0a_trans, __ca__, l0a, 2201)
SHMSIM_SQUARES(asc_copy_l12l0b_trans, __cb__, l0b, Both)
#undef SHMSIM_SQUARES

SHMSIM_C_CALL void asc_copy_l12l0b_sparse(__cb__ T* dst, __cbuf__ T* src, __cbuf__ T* indices,
                                          uint16_t start, uint8_t repeat) {
  SHMSIM_REQUIRE(LoadDataWithSparse, T);
  load_sparse(l0b(dst), l1(src), l1(indices), {start, repeat, 1, 0, 0, false, 0});
}
SHMSIM_C_SYNC(asc_copy_l12l0b_sparse)

// ---- The settings of the loads that unfold an image ----

#define SHMSIM_FEATURE_MAP(name, side)                                                           \
  __aicore__ inline void name(const asc_l13d_fmatrix_config& map) {                              \
    set_feature_map(AscendC::FmatrixMode::side,                                                  \
                    {map.l1_height, map.l1_width, map.padding_left_size, map.padding_right_size, \
                     map.padding_top_size, map.padding_bottom_size});                            \
  }
SHMSIM_FEATURE_MAP(asc_set_l13d_fmatrix, FMATRIX_LEFT)
SHMSIM_FEATURE_MAP(asc_set_l13d_fmatrix_b, FMATRIX_RIGHT)
#undef SHMSIM_FEATURE_MAP

// On dav-3510 the word also holds the target's stride, and then its first row of fractals.
__aicore__ inline void asc_set_l13d_rpt(const asc_load3d_v2_config& repeat) {
  if (repeat.config >> 48 != 0) {
    refuse_argument("asc_set_l13d_rpt", "a first row of the target");
  }
  set_image_repeat({static_cast<uint16_t>(repeat.rpt_stride), static_cast<uint8_t>(repeat.rpt_time),
                    static_cast<uint8_t>(repeat.rpt_mode),
                    static_cast<uint16_t>(repeat.config >> 32)});
}
__aicore__ inline void asc_set_l13d_padding(uint64_t bits) { set_image_padding(bits); }
__aicore__ inline void asc_set_l13d_padding(half value) { set_image_padding(to_bits(value)); }
__aicore__ inline void asc_set_l13d_padding(int16_t value) { set_image_padding(to_bits(value)); }
__aicore__ inline void asc_set_l13d_padding(uint16_t value) { set_image_padding(value); }
SHMSIM_C_CALL void asc_set_l13d_size(uint64_t boundary) {
  SHMSIM_C_ON(2201);
  set_image_boundary(boundary);
}

// ---- Out of L1. Lengths and gaps count as those of DataCopy do. ----

#define SHMSIM_BURSTS uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap

SHMSIM_C_CALL void asc_copy_l12gm(__gm__ void* dst, __cbuf__ void* src, SHMSIM_BURSTS) {
  SHMSIM_C_ON(2201);
  copy_blocks(gm(dst), l1(src), {count, length, src_gap, dst_gap});
}
SHMSIM_C_SYNC(asc_copy_l12gm)

SHMSIM_C_CALL void asc_copy_l12ub(__ubuf__ void* dst, __cbuf__ void* src, bool sub_block,
                                  SHMSIM_BURSTS) {
  SHMSIM_C_ON(3510);
  copy_to_sub_block(ub(dst), l1(src), {count, length, src_gap, dst_gap}, sub_block);
}
SHMSIM_C_SYNC(asc_copy_l12ub)

SHMSIM_C_CALL void asc_copy_l12fb(__fbuf__ void* dst, __cbuf__ void* src, uint32_t size) {
  SHMSIM_C_ON(Both);
  copy_bytes(fixpipe_buffer(dst), l1(src), size);
}
SHMSIM_C_CALL void asc_copy_l12fb(__fbuf__ void* dst, __cbuf__ void* src, SHMSIM_BURSTS) {
  SHMSIM_C_ON(Both);
  copy_blocks(fixpipe_buffer(dst), l1(src), {count, length, src_gap, dst_gap});
}
SHMSIM_C_SYNC_OF(asc_copy_l12fb, 3)

SHMSIM_C_CALL void asc_copy_l12bt(uint64_t dst, __cbuf__ void* src, uint32_t size) {
  SHMSIM_C_ON(Both);
  copy_bytes({dst, 0, AscendC::TPosition::C2, false}, l1(src), size);
}
SHMSIM_C_CALL void asc_copy_l12bt(uint64_t dst, __cbuf__ T* src, uint16_t widens, SHMSIM_BURSTS) {
  SHMSIM_C_ON(Both);
  const Operand table = {dst, 0, AscendC::TPosition::C2, false};
  if (widens != 0) {
    load_bias(table, l1(src),
              __is_same(T, bfloat16_t) ? ElementType::bfloat16 : ElementType::float16,
              {count, length, src_gap, dst_gap});
  } else {
    copy_blocks(table, l1(src), {count, length, src_gap, dst_gap});
  }
}
SHMSIM_C_SYNC_OF(asc_copy_l12bt, 3)
#undef SHMSIM_BURSTS

// ---- Out of L0C ----

__aicore__ inline void asc_set_l0c_copy_prequant(uint64_t word) { set_result_scale(word); }
SHMSIM_C_CALL void asc_set_l0c_copy_params(uint16_t count, uint16_t src_stride,
                                           uint16_t dst_stride) {
  SHMSIM_C_ON(2201);
  set_result_matrices(count, src_stride, dst_stride);
}

#define SHMSIM_RESULTS(name, Target, ...)                                                \
  template <typename T, typename Source>                                                 \
  __aicore__ inline void name(Target T* dst, __cc__ Source* src, uint16_t n, uint16_t m, \
                              uint32_t dst_stride, uint16_t src_stride, __VA_ARGS__)
#define SHMSIM_FIRST_STEPS \
  uint8_t unit_flag, uint64_t mode, uint8_t relu, bool split, bool into_rows
#define SHMSIM_LATER_STEPS                                                        \
  uint64_t later_mode, uint8_t later_relu, bool later_clip, uint8_t element_step, \
      bool element_scale, bool pads_c0, bool broadcasts, bool into_columns
#define SHMSIM_MOVE(to, ...) \
  result_move<T>(to, src, n, m, dst_stride, src_stride, unit_flag, mode, split, __VA_ARGS__)
#define SHMSIM_REFUSE_STEPS(name)                                                                  \
  refuse_later_steps(#name, clip, later_mode, later_relu, later_clip, element_step, element_scale, \
                     pads_c0, broadcasts)
#define SHMSIM_RESULTS_TO(name, Target, to, hinted)                                           \
  SHMSIM_RESULTS(name, Target, SHMSIM_FIRST_STEPS) {                                          \
    SHMSIM_C_ON(2201);                                                                        \
    move_results_by(#name, SHMSIM_MOVE(to(dst), into_rows), mode, relu);                      \
  }                                                                                           \
  SHMSIM_RESULTS(name, Target, [[maybe_unused]] uint8_t l2, uint8_t clip, SHMSIM_FIRST_STEPS, \
                 SHMSIM_LATER_STEPS) {                                                        \
    SHMSIM_C_ON(3510);                                                                        \
    SHMSIM_REFUSE_STEPS(name);                                                                \
    move_results_by(#name, SHMSIM_MOVE(hinted, into_rows, into_columns), mode, relu);         \
  }
SHMSIM_RESULTS_TO(asc_copy_l0c2gm, __gm__, gm, gm(dst, l2))
SHMSIM_RESULTS_TO(asc_copy_l0c2l1, __cbuf__, l1, l1(dst))
SHMSIM_C_CALL void asc_copy_l0c2l1(__cbuf__ T*, __cc__ void*, uint16_t, uint16_t, uint32_t,
                                   uint16_t, uint8_t, uint8_t, uint64_t, uint8_t, bool, bool,
                                   uint64_t, uint8_t, bool, uint8_t, uint8_t, bool) {
  static_assert(kSimulated<T>, "shmsim does not simulate asc_copy_l0c2l1 with 18 arguments");
}

SHMSIM_RESULTS(asc_copy_l0c2ub, __ubuf__, uint8_t halves, bool sub_block, uint8_t clip,
               SHMSIM_FIRST_STEPS, SHMSIM_LATER_STEPS) {
  SHMSIM_C_ON(3510);
  SHMSIM_REFUSE_STEPS(asc_copy_l0c2ub);
  FixpipeCall call = SHMSIM_MOVE(ub(dst), into_rows, into_columns);
  call.split = halves;
  call.sub_block = sub_block;
  move_results_by("asc_copy_l0c2ub", call, mode, relu);
}
SHMSIM_C_SYNC(asc_copy_l0c2gm)
SHMSIM_C_SYNC(asc_copy_l0c2l1)
SHMSIM_C_SYNC(asc_copy_l0c2ub)
#undef SHMSIM_RESULTS_TO
#undef SHMSIM_REFUSE_STEPS
#undef SHMSIM_MOVE
#undef SHMSIM_LATER_STEPS
#undef SHMSIM_FIRST_STEPS
#undef SHMSIM_RESULTS

}  // namespace shmsim::ascendc::c_api::calls
