// Sums and extremes of pairs, blocks, repeats and whole tensors.
#pragma once

#include "shmsim/ascendc/vector/operands.h"

namespace AscendC {

#define SHMSIM_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define SHMSIM_REDUCE(Name, kind, scope, order)                                              \
  using namespace shmsim::ascendc;                                                           \
  reduce({#Name, kind, Reduction::Scope::scope, order}, masked<isSetMask>(mask, repeatTime), \
         lanes_of(dst, 1, dstRepStride), lanes_of(src, srcBlkStride, srcRepStride))

template <ReduceType kind, typename T, typename U = T, bool isSetMask = true>
__aicore__ void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                               shmsim::ascendc::MaskArgument mask, int32_t repeatTime,
                               SHMSIM_STRIDES) {
  SHMSIM_REQUIRE_WHEN_RUN(ReducePairElem, U, T);
  SHMSIM_REDUCE(ReducePairElem, kind, pair, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType kind, typename T, typename U = T, bool isSetMask = true>
__aicore__ void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                shmsim::ascendc::MaskArgument mask, int32_t repeatTime,
                                SHMSIM_STRIDES) {
  SHMSIM_REQUIRE_WHEN_RUN(ReduceDataBlock, U, T);
  SHMSIM_REDUCE(ReduceDataBlock, kind, block, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType kind, typename T, typename U = T, bool isSetMask = true>
__aicore__ void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                             shmsim::ascendc::MaskArgument mask, int32_t repeatTime, SHMSIM_STRIDES,
                             ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  if constexpr (kind == ReduceType::SUM) {
    SHMSIM_REQUIRE_WHEN_RUN(SumOfRepeat, U, T);
  } else {
    SHMSIM_REQUIRE_WHEN_RUN(ExtremeOfRepeat, U, T);
  }
  SHMSIM_REDUCE(ReduceRepeat, kind, repeat, order);
}

// The older names. Some take the repeats before the mask.
#define SHMSIM_OLDER_REDUCTION(Name, kind, scope)                                                \
  template <typename T, bool isSetMask = true>                                                   \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, \
                       shmsim::ascendc::MaskArgument mask, SHMSIM_STRIDES) {                     \
    SHMSIM_REQUIRE_WHEN_RUN(Name, T, T);                                                         \
    SHMSIM_REDUCE(Name, ReduceType::kind, scope, ReduceOrder::ORDER_ONLY_VALUE);                 \
  }
SHMSIM_OLDER_REDUCTION(PairReduceSum, SUM, pair)
SHMSIM_OLDER_REDUCTION(BlockReduceSum, SUM, block)
SHMSIM_OLDER_REDUCTION(BlockReduceMax, MAX, block)
SHMSIM_OLDER_REDUCTION(BlockReduceMin, MIN, block)
#undef SHMSIM_OLDER_REDUCTION

#define SHMSIM_WHOLE_REDUCTION(Name, kind)                                                     \
  template <typename T, bool isSetMask = true, typename U>                                     \
  __aicore__ void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src,                   \
                       shmsim::ascendc::MaskArgument mask, int32_t repeatTime, SHMSIM_STRIDES, \
                       ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                   \
    SHMSIM_REQUIRE_WHEN_RUN(Name, T, U);                                                       \
    SHMSIM_REDUCE(Name, ReduceType::kind, repeat, order);                                      \
  }
SHMSIM_WHOLE_REDUCTION(WholeReduceSum, SUM)
SHMSIM_WHOLE_REDUCTION(WholeReduceMax, MAX)
SHMSIM_WHOLE_REDUCTION(WholeReduceMin, MIN)
#undef SHMSIM_WHOLE_REDUCTION

template <typename T, bool isSetMask = true>
__aicore__ void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                int32_t repeatTime, shmsim::ascendc::MaskArgument mask,
                                int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                                int32_t dstRepStride, int32_t srcRepStride) {
  SHMSIM_REQUIRE_WHEN_RUN(RepeatReduceSum, T, T);
  SHMSIM_REDUCE(RepeatReduceSum, ReduceType::SUM, repeat, ReduceOrder::ORDER_ONLY_VALUE);
}
#undef SHMSIM_REDUCE
#undef SHMSIM_STRIDES

#define SHMSIM_REDUCE_ALL(Name, kind, indexed, repeats, srcRepStride)               \
  using namespace shmsim::ascendc;                                                  \
  SHMSIM_REQUIRE_WHEN_RUN(Name, T);                                                 \
  reduce_with_scratch(                                                              \
      {#Name, ReduceType::kind, Reduction::Scope::all,                              \
       (indexed) ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE}, \
      repeats, lanes_of(dst), lanes_of(src, 1, srcRepStride), operand(scratch))
#define SHMSIM_TENSORS \
  const LocalTensor<T>&dst, const LocalTensor<T>&src, const LocalTensor<T>&scratch

template <typename T, bool isSetMask = true>
__aicore__ void ReduceSum(SHMSIM_TENSORS, int32_t count) {
  SHMSIM_REDUCE_ALL(ReduceSum, SUM, false, counted<isSetMask>(count), 8);
}

template <typename T>
__aicore__ void ReduceSum(SHMSIM_TENSORS, shmsim::ascendc::MaskArgument mask, int32_t repeatTime,
                          int32_t srcRepStride) {
  SHMSIM_REDUCE_ALL(ReduceSum, SUM, false, masked(mask, repeatTime), srcRepStride);
}

#define SHMSIM_EXTREME(Name, kind)                                                             \
  template <typename T>                                                                        \
  __aicore__ void Name(SHMSIM_TENSORS, int32_t count, bool calIndex = false) {                 \
    SHMSIM_REDUCE_ALL(Name, kind, calIndex, counted(count), 8);                                \
  }                                                                                            \
  template <typename T>                                                                        \
  __aicore__ void Name(SHMSIM_TENSORS, shmsim::ascendc::MaskArgument mask, int32_t repeatTime, \
                       int32_t srcRepStride, bool calIndex = false) {                          \
    SHMSIM_REDUCE_ALL(Name, kind, calIndex, masked(mask, repeatTime), srcRepStride);           \
  }
SHMSIM_EXTREME(ReduceMax, MAX)
SHMSIM_EXTREME(ReduceMin, MIN)
#undef SHMSIM_EXTREME
#undef SHMSIM_TENSORS
#undef SHMSIM_REDUCE_ALL

template <typename T>
__aicore__ T GetReduceRepeatSumSpr() {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(GetReduceRepeatSumSpr, T);
  return from_bits<T>(read_outcome(VectorOutcome::sum));
}

template <typename T>
__aicore__ void GetReduceRepeatMaxMinSpr(T& value) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(GetReduceRepeatMaxMinSpr, T);
  value = from_bits<T>(read_outcome(VectorOutcome::extreme));
}

template <typename T>
__aicore__ void GetReduceRepeatMaxMinSpr(T& value, T& index) {
  using namespace shmsim::ascendc;
  GetReduceRepeatMaxMinSpr(value);
  index = from_bits<T>(read_outcome(VectorOutcome::extreme_index));
}

template <typename T>
__aicore__ T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

template <typename T, typename... Index>
__aicore__ void GetReduceMaxMinCount(T& value, Index&... index) {
  GetReduceRepeatMaxMinSpr(value, index...);
}

}  // namespace AscendC
