// The highest or lowest elements of rows, and sorting by value.
#pragma once

#include "shmsim/ascendc/library/forms.h"

namespace AscendC {

inline constexpr TopKConfig defaultTopKConfig{};
inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

#define SHMSIM_OPTIONS bool = false, const SortConfig& config = DEFAULT_SORT_CONFIG
#define SHMSIM_SORT(room, indices, source_indices)  \
  SHMSIM_LIBRARY_CALL(Sort, T);                     \
  library::rank({"Sort", room}, {{1, count, count}, \
                                 count,             \
                                 config.isDescend,  \
                                 false,             \
                                 lanes_of(dst),     \
                                 indices,           \
                                 lanes_of(src),     \
                                 source_indices})

#define SHMSIM_RANKINGS(SCRATCH, room, ...)                                                      \
  template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool = false,        \
            TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig> \
  __aicore__ void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dstIndex,          \
                       const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,          \
                       const LocalTensor<bool>& finish, SCRATCH() uint32_t k, const TopkTiling&, \
                       const TopKInfo& shape, bool isLargest = true) {                           \
    SHMSIM_LIBRARY_CALL(TopK, T);                                                                \
    library::rank(                                                                               \
        {"TopK", room},                                                                          \
        {{uint32_t(shape.outter), uint32_t(shape.n), uint32_t(shape.inner)},                     \
         k,                                                                                      \
         config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST,      \
         mode == TopKMode::TOPK_NORMAL,                                                          \
         lanes_of(dst),                                                                          \
         lanes_of(dstIndex),                                                                     \
         lanes_of(src),                                                                          \
         library::lanes_if<isInitIndex>(srcIndex),                                               \
         library::lanes_if<isHasfinish>(finish)});                                               \
  }                                                                                              \
  template <typename T, SHMSIM_OPTIONS>                                                          \
  __aicore__ void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src,                     \
                       SCRATCH() uint32_t count) {                                               \
    SHMSIM_SORT(room, {}, {});                                                                   \
  }                                                                                              \
  template <typename T, SHMSIM_OPTIONS>                                                          \
  __aicore__ void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex,         \
                       const LocalTensor<T>& src, SCRATCH() uint32_t count) {                    \
    SHMSIM_SORT(room, lanes_of(dstIndex), {});                                                   \
  }                                                                                              \
  template <typename T, typename U, SHMSIM_OPTIONS>                                              \
  __aicore__ void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex,                \
                       const LocalTensor<T>& src, const LocalTensor<U>& srcIndex,                \
                       SCRATCH() uint32_t count) {                                               \
    SHMSIM_SORT(room, lanes_of(dstIndex), lanes_of(srcIndex));                                   \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_RANKINGS, )

#undef SHMSIM_RANKINGS
#undef SHMSIM_SORT
#undef SHMSIM_OPTIONS

}  // namespace AscendC
