// The compiler's own calls that make or use a bit for each lane, before dav-3510. The bits of a
// result lie end to end, whatever its strides.
#pragma once

#include "shmsim/ascendc/intrinsics/operands.h"
#include "shmsim/ascendc/vector/compare.h"

#define SHMSIM_TWO_SOURCES                                                                       \
  uint8_t repeats, [[maybe_unused]] uint8_t to_block, uint8_t first_block, uint8_t second_block, \
      [[maybe_unused]] uint8_t to_repeat, uint8_t first_repeat, uint8_t second_repeat

// Into the comparison register, into UB, and with a scalar into UB.
#define SHMSIM_COMPARISONS(name, MODE)                                                      \
  template <typename T>                                                                     \
  __aicore__ void vcmp_##name(__ubuf__ T* first, __ubuf__ T* second, SHMSIM_TWO_SOURCES) {  \
    using namespace shmsim::ascendc;                                                        \
    compare(AscendC::CMPMODE::MODE, c_api::repeated(repeats), {},                           \
            lanes_at<T>(first, first_block, first_repeat),                                  \
            lanes_at<T>(second, second_block, second_repeat));                              \
  }                                                                                         \
  template <typename T>                                                                     \
  __aicore__ void vcmpv_##name(__ubuf__ void* to, __ubuf__ T* first, __ubuf__ T* second,    \
                               SHMSIM_TWO_SOURCES) {                                        \
    using namespace shmsim::ascendc;                                                        \
    compare(AscendC::CMPMODE::MODE, c_api::repeated(repeats), lanes_at<uint8_t>(to),        \
            lanes_at<T>(first, first_block, first_repeat),                                  \
            lanes_at<T>(second, second_block, second_repeat));                              \
  }                                                                                         \
  template <typename T>                                                                     \
  __aicore__ void vcmpvs_##name(__ubuf__ void* to, __ubuf__ T* from,                        \
                                shmsim::ascendc::Like<T> scalar, uint8_t repeats, uint16_t, \
                                uint16_t from_block, uint16_t, uint16_t from_repeat) {      \
    using namespace shmsim::ascendc;                                                        \
    compare(AscendC::CMPMODE::MODE, c_api::repeated(repeats), lanes_at<uint8_t>(to),        \
            lanes_at<T>(from, from_block, from_repeat), scalar_of<T>(scalar));              \
  }
SHMSIM_COMPARISONS(eq, EQ)
SHMSIM_COMPARISONS(ge, GE)
SHMSIM_COMPARISONS(gt, GT)
SHMSIM_COMPARISONS(le, LE)
SHMSIM_COMPARISONS(lt, LT)
SHMSIM_COMPARISONS(ne, NE)
#undef SHMSIM_COMPARISONS

__aicore__ inline void set_cmpmask(const __ubuf__ void* from) {
  AscendC::SetCmpMask(shmsim::ascendc::tensor_at<uint8_t>(from));
}
__aicore__ inline void get_cmpmask(__ubuf__ void* to) {
  AscendC::GetCmpMask(shmsim::ascendc::tensor_at<uint8_t>(to));
}

// The comparison register holds the bits in mode 0, and their address in mode 2. In mode 1 it holds
// the scalar to choose, and `second` leads to the bits.
template <typename T>
__aicore__ void vsel(__ubuf__ T* to, __ubuf__ T* first, __ubuf__ void* second, SHMSIM_TWO_SOURCES,
                     uint8_t number = 0) {
  using namespace shmsim::ascendc;
  const auto mode = static_cast<AscendC::SELMODE>(number);
  const bool has_scalar = mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  select(mode, c_api::repeated(repeats), lanes_at<T>(to, to_block, to_repeat),
         has_scalar ? lanes_at<uint8_t>(second) : Vector{},
         lanes_at<T>(first, first_block, first_repeat),
         has_scalar ? Vector{} : lanes_at<T>(second, second_block, second_repeat));
}
#undef SHMSIM_TWO_SOURCES

// Keeps the elements whose bits are set, or those of a built-in pattern other than 0.
template <typename T>
__aicore__ void vreducev2(__ubuf__ T* to, __ubuf__ T* from, __ubuf__ void* bits, uint16_t repeats,
                          uint8_t from_block, uint8_t pattern, uint16_t from_repeat,
                          uint8_t bits_repeat) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(GatherMask, T);
  c_api::keep_chosen_under_mask(
      lanes_at<T>(to), lanes_at<T>(from, from_block, from_repeat),
      pattern == 0 ? lanes_at<T>(bits, 1, bits_repeat) : scalar_of<uint8_t>(pattern), repeats);
}
__aicore__ inline int64_t get_rsvd_cnt() {
  return shmsim::ascendc::read_outcome(shmsim::ascendc::VectorOutcome::kept);
}
