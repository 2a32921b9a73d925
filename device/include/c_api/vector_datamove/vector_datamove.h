// Copies into and out of UB.
#pragma once

#include "shmsim/c_api/calls.h"

namespace shmsim::ascendc::c_api {

// dav-2201 moves whole blocks, and dav-3510 bytes.
__aicore__ inline void copy_size(const char* name, Operand to, Operand from, uint32_t bytes) {
  copy_rows({name, to, from, 1, kArch == 3510 ? bytes : bytes / 32 * 32});
}

}  // namespace shmsim::ascendc::c_api

namespace shmsim::ascendc::c_api::calls {

// ---- In blocks. The last two are gaps on dav-2201. Between GM and UB, dav-3510 takes bytes, and
// strides in the order of the pointers for a store. ----

#define SHMSIM_BLOCK_COPY(name, Target, to, chips)                                               \
  SHMSIM_C_CALL void name(Target void* dst, __ubuf__ void* src, uint32_t size) {                 \
    SHMSIM_C_ON(chips);                                                                          \
    copy_bytes(to(dst), ub(src), size);                                                          \
  }                                                                                              \
  SHMSIM_C_CALL void name(Target void* dst, __ubuf__ void* src, uint16_t count, uint16_t length, \
                          uint16_t src_gap, uint16_t dst_gap) {                                  \
    SHMSIM_C_ON(chips);                                                                          \
    copy_blocks(to(dst), ub(src), {count, length, src_gap, dst_gap});                            \
  }                                                                                              \
  SHMSIM_C_SYNC_OF(name, 3)
SHMSIM_BLOCK_COPY(asc_copy_ub2ub, __ubuf__, ub, Both)
SHMSIM_BLOCK_COPY(asc_copy_ub2l1, __cbuf__, l1, 3510)
#undef SHMSIM_BLOCK_COPY

SHMSIM_C_CALL void asc_copy_gm2ub(__ubuf__ void* dst, __gm__ void* src, uint32_t size) {
  SHMSIM_C_ON(Both);
  copy_size("asc_copy_gm2ub", ub(dst), gm(src), size);
}
SHMSIM_C_CALL void asc_copy_gm2ub(__ubuf__ void* dst, __gm__ void* src, uint16_t count,
                                  uint16_t length, uint16_t first, uint16_t second) {
  SHMSIM_C_ON(Both);
  if constexpr (kArch == 3510) {
    copy_rows({"asc_copy_gm2ub", ub(dst), gm(src), count, length, first, second});
  } else {
    copy_blocks(ub(dst), gm(src), {count, length, first, second});
  }
}
SHMSIM_C_SYNC_OF(asc_copy_gm2ub, 3)

SHMSIM_C_CALL void asc_copy_ub2gm(__gm__ void* dst, __ubuf__ void* src, uint32_t size) {
  SHMSIM_C_ON(Both);
  copy_size("asc_copy_ub2gm", gm(dst), ub(src), size);
}
SHMSIM_C_CALL void asc_copy_ub2gm(__gm__ void* dst, __ubuf__ void* src, uint16_t count,
                                  uint16_t length, uint16_t first, uint16_t second) {
  SHMSIM_C_ON(Both);
  if constexpr (kArch == 3510) {
    copy_rows({"asc_copy_ub2gm", gm(dst), ub(src), count, length, second, first});
  } else {
    copy_blocks(gm(dst), ub(src), {count, length, first, second});
  }
}
SHMSIM_C_SYNC_OF(asc_copy_ub2gm, 3)

// ---- In bytes, with padding. A gap is in bytes in GM, and in blocks in UB. ----

SHMSIM_C_CALL void asc_set_copy_pad_val(T value) {
  SHMSIM_REQUIRE(c_api::PadValue, T);
  set_pad_value(to_bits(value));
}
SHMSIM_C_CALL void asc_set_gm2ub_pad(uint32_t bits) {
  SHMSIM_C_ON(3510);
  set_pad_value(bits);
}

SHMSIM_C_CALL void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ Like<T>* src, uint32_t size) {
  SHMSIM_REQUIRE(c_api::PaddedLoad, T);
  copy_rows({"asc_copy_gm2ub_align", ub(dst), gm(src), 1, size, 0, 0, sizeof(T)});
}
SHMSIM_C_CALL void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ Like<T>* src, uint16_t count,
                                        uint32_t length, uint8_t left, uint8_t right,
                                        uint32_t src_gap, uint32_t dst_gap) {
  SHMSIM_C_ON(2201);
  SHMSIM_REQUIRE(c_api::PaddedLoad, T);
  copy_padded_in(ub(dst), gm(src), {count, length, src_gap, dst_gap},
                 {0, sizeof(T), left, right, false, PaddingMode::Normal});
}
SHMSIM_C_CALL void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ Like<T>* src, uint16_t count,
                                        uint32_t length, uint8_t left, uint8_t right,
                                        bool pads_with_constant, L2Use<asc_load_l2_cache_mode> l2,
                                        uint64_t src_stride, uint32_t dst_stride) {
  SHMSIM_C_ON(3510);
  SHMSIM_REQUIRE(c_api::PaddedLoad, T);
  copy_rows({"asc_copy_gm2ub_align", ub(dst), gm(src, l2.number), count, length, src_stride,
             dst_stride, sizeof(T), left, right, pads_with_constant});
}
SHMSIM_C_SYNC_OF(asc_copy_gm2ub_align, 3)

SHMSIM_C_CALL void asc_copy_ub2gm_align(__gm__ Like<T>* dst, __ubuf__ T* src, uint32_t size) {
  SHMSIM_REQUIRE(c_api::PaddedStore, T);
  copy_rows({"asc_copy_ub2gm_align", gm(dst), ub(src), 1, size});
}
SHMSIM_C_CALL void asc_copy_ub2gm_align(__gm__ Like<T>* dst, __ubuf__ T* src, uint16_t count,
                                        uint32_t length, uint8_t left, uint8_t right,
                                        uint32_t src_gap, uint32_t dst_gap) {
  SHMSIM_C_ON(2201);
  SHMSIM_REQUIRE(c_api::PaddedStore, T);
  if (left != 0 || right != 0) {
    refuse_argument("asc_copy_ub2gm_align", "padding");
  }
  copy_padded_out(gm(dst), ub(src), {count, length, src_gap, dst_gap}, PaddingMode::Normal);
}
SHMSIM_C_CALL void asc_copy_ub2gm_align(__gm__ Like<T>* dst, __ubuf__ T* src, uint16_t count,
                                        uint32_t length, L2Use<asc_store_l2_cache_mode> l2,
                                        uint64_t dst_stride, uint32_t src_stride) {
  SHMSIM_C_ON(3510);
  SHMSIM_REQUIRE(c_api::PaddedStore, T);
  copy_rows(
      {"asc_copy_ub2gm_align", gm(dst, l2.number), ub(src), count, length, src_stride, dst_stride});
}
SHMSIM_C_SYNC_OF(asc_copy_ub2gm_align, 3)

// ---- The two loops round a copy ----

#define SHMSIM_LOOP(name, route, loop)                                                  \
  SHMSIM_C_CALL void asc_set_##name##_loop##loop##_stride(uint64_t src, uint64_t dst) { \
    SHMSIM_C_ON(3510);                                                                  \
    set_loop_strides(Route::route, loop, src, dst);                                     \
  }
#define SHMSIM_LOOPS(name, route)                                                 \
  SHMSIM_C_CALL void asc_set_##name##_loop_size(uint64_t inner, uint64_t outer) { \
    SHMSIM_C_ON(3510);                                                            \
    set_loop_sizes(Route::route, inner, outer);                                   \
  }                                                                               \
  SHMSIM_LOOP(name, route, 1)                                                     \
  SHMSIM_LOOP(name, route, 2)
SHMSIM_LOOPS(gm2ub, gm_to_ub)
SHMSIM_LOOPS(ub2gm, ub_to_gm)
SHMSIM_LOOPS(gm2l1, gm_to_l1)
#undef SHMSIM_LOOPS
#undef SHMSIM_LOOP

// ---- By five axes ----

#define SHMSIM_AXIS(axis)                                                           \
  SHMSIM_C_CALL void asc_set_ndim_loop##axis##_stride(uint64_t dst, uint64_t src) { \
    SHMSIM_C_ON(3510);                                                              \
    set_axis_strides(axis, src, dst);                                               \
  }
SHMSIM_AXIS(0)
SHMSIM_AXIS(1)
SHMSIM_AXIS(2)
SHMSIM_AXIS(3)
SHMSIM_AXIS(4)
#undef SHMSIM_AXIS

SHMSIM_C_CALL void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& counts) {
  SHMSIM_C_ON(3510);
  set(Setting::axes_padding, counts.config);
}
SHMSIM_C_CALL void asc_set_ndim_pad_value(T value) {
  SHMSIM_C_ON(3510);
  SHMSIM_REQUIRE(c_api::PadValue, T);
  set(Setting::axes_pad_value, to_bits(value));
}

SHMSIM_C_CALL void asc_ndim_copy_gm2ub(__ubuf__ T* dst, __gm__ Like<T>* src, uint32_t size0,
                                       uint32_t size1, uint32_t size2, uint32_t size3,
                                       uint32_t size4, uint8_t left, uint8_t right,
                                       bool pads_with_constant, L2Use<asc_load_l2_cache_mode> l2) {
  SHMSIM_REQUIRE(c_api::LanesUpTo32Bits, T);
  copy_by_set_axes(
      ub(dst), gm(src, l2.number),
      {{{0, 0, size0, left, right}, {0, 0, size1}, {0, 0, size2}, {0, 0, size3}, {0, 0, size4}},
       0,
       sizeof(T),
       !pads_with_constant});
}
// The simulated NDDMA has no cache to go stale.
SHMSIM_C_CALL void asc_ndim_copy_dci() { SHMSIM_C_ON(3510); }

}  // namespace shmsim::ascendc::c_api::calls
