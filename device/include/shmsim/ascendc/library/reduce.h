// Reductions along an axis, and running sums.
#pragma once

#include "shmsim/ascendc/library/forms.h"

SHMSIM_LIBRARY_ROWS(Mean, Common)
SHMSIM_LIBRARY_ROWS(CumSum, Common)

namespace AscendC {

// A stands for an axis that stays, and R for one that is reduced.
namespace Pattern::Reduce {
struct AR {
  static constexpr bool kOfColumns = false;
};
struct RA {
  static constexpr bool kOfColumns = true;
};
}  // namespace Pattern::Reduce

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

// dav-3510 takes the rows as they lie in the shape, whatever `srcInnerPad` says.
#define SHMSIM_ALONG_AXIS(SCRATCH, room, Kind)                                                     \
  template <typename T, typename Axes, bool isReuseSource = false>                                 \
  __aicore__ void Reduce##Kind(const LocalTensor<T>& dst, const LocalTensor<T>& src,               \
                               SCRATCH() const uint32_t* shape, bool srcInnerPad) {                \
    SHMSIM_LIBRARY_CALL(Reduce##Kind, T);                                                          \
    const uint32_t pitch = srcInnerPad && kArch != 3510 ? library::padded<T>(shape[1]) : shape[1]; \
    library::fold(                                                                                 \
        {"Reduce" #Kind, room},                                                                    \
        {library::Fold::Kind, {shape[0], shape[1], pitch}, Axes::kOfColumns, !isReuseSource},      \
        lanes_of(dst), lanes_of(src));                                                             \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, Sum)
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, Mean)
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, Prod)
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, Max)
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, Min)
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, Any)
SHMSIM_EITHER_SCRATCH(SHMSIM_ALONG_AXIS, All)

#define SHMSIM_OTHERS(SCRATCH, room, ...)                                                       \
  template <typename T, int32_t reduceDim = -1, bool = false, bool = false>                     \
  __aicore__ void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,                     \
                      SCRATCH() const SumParams& shape) {                                       \
    using namespace shmsim::ascendc;                                                            \
    SHMSIM_REQUIRE_WHEN_RUN(Sum, T, T);                                                         \
    if (shape.n * sizeof(T) > ONE_REPEAT_BYTE_SIZE) {                                           \
      library::use_scratch({"Sum", room}, library::kOneBlock, lanes_of(src));                   \
    }                                                                                           \
    sum_rows(lanes_of(dst), lanes_of(src), shape.outter, shape.inner, shape.n);                 \
  }                                                                                             \
  template <typename T, typename Total = T, bool = false, bool = false, int32_t reduceDim = -1> \
  __aicore__ void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,                    \
                       SCRATCH() const MeanParams& shape) {                                     \
    SHMSIM_LIBRARY_CALL(Mean, T);                                                               \
    library::fold({"Mean", room},                                                               \
                  {library::Fold::Mean,                                                         \
                   {shape.outter, shape.n, shape.inner},                                        \
                   false,                                                                       \
                   true,                                                                        \
                   shmsim::element_type_of<Total>},                                             \
                  lanes_of(dst), lanes_of(src));                                                \
  }                                                                                             \
  template <typename T, bool = false>                                                           \
  __aicore__ void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0,           \
                               const LocalTensor<T>& src1, SCRATCH() uint32_t count) {          \
    SHMSIM_LIBRARY_CALL(ReduceXorSum, T);                                                       \
    library::sum_xors({"ReduceXorSum", room}, lanes_of(dst), lanes_of(src0), lanes_of(src1),    \
                      count);                                                                   \
  }                                                                                             \
  template <typename T, const CumSumConfig& config = defaultCumSumConfig>                       \
  __aicore__ void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow,              \
                         const LocalTensor<T>& src, SCRATCH() const CumSumInfo& shape) {        \
    SHMSIM_LIBRARY_CALL(CumSum, T);                                                             \
    library::accumulate({"CumSum", room}, {shape.outter, shape.inner, shape.inner},             \
                        config.isLastAxis, lanes_of(dst),                                       \
                        library::lanes_if<config.outputLastRow>(lastRow), lanes_of(src));       \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_OTHERS, )

#undef SHMSIM_OTHERS
#undef SHMSIM_ALONG_AXIS

}  // namespace AscendC
