// Normalisation, its gradients, and Welford's running moments.
#pragma once

#include "shmsim/ascendc/library/forms.h"

SHMSIM_LIBRARY_ROWS(LayerNorm, Common)
SHMSIM_LIBRARY_ROWS(RmsNorm, Common)
SHMSIM_LIBRARY_ROWS(DeepNorm, Common)
SHMSIM_LIBRARY_ROWS(BatchNorm, Common)
SHMSIM_LIBRARY_ROWS(LayerNormGrad, Common)
SHMSIM_LIBRARY_ROWS(LayerNormGradBeta, Common)

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM{};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NOBETA{ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA{ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT{ReducePattern::AR, -1, true, true};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool inPlace) : isInplace(inPlace) {}

  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{false};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}

  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{false};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection = 0;
};

#define SHMSIM_IN(name) const LocalTensor<T>& name
#define SHMSIM_FLOATS(name) const LocalTensor<float>& name
#define SHMSIM_EPSILON shmsim::ascendc::Like<T> epsilon
#define SHMSIM_TILED_ROWS {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength}
#define SHMSIM_WITH_MOMENTS(...)                                                \
  library::Normalization job {                                                  \
    __VA_ARGS__, lanes_of(dst), lanes_of(src), lanes_of(gamma), lanes_of(beta), \
        static_cast<float>(epsilon), lanes_of(mean), lanes_of(variance)         \
  }
#define SHMSIM_CONFIGURED                                                                       \
  static_assert(!config.isOnlyOutput, "isOnlyOutput is reserved");                              \
  library::Normalization job {                                                                  \
    {para.aLength, para.rLength, para.rLengthWithPadding}, lanes_of(dst), lanes_of(src),        \
        library::lanes_if<!config.isNoGamma>(gamma), library::lanes_if<!config.isNoBeta>(beta), \
        epsilon                                                                                 \
  }

#define SHMSIM_TILED(SCRATCH, room, ...)                                                          \
  template <typename T, bool isBasicBlock = false>                                                \
  __aicore__ void RmsNorm(SHMSIM_IN(dst), SHMSIM_IN(src), SHMSIM_IN(gamma),                       \
                          SCRATCH() SHMSIM_EPSILON, const RmsNormTiling& tiling) {                \
    SHMSIM_LIBRARY_CALL(RmsNorm, T);                                                              \
    library::Normalization job{                                                                   \
        SHMSIM_TILED_ROWS,          lanes_of(dst), lanes_of(src), lanes_of(gamma), {},            \
        static_cast<float>(epsilon)};                                                             \
    job.centers = false;                                                                          \
    library::normalize({"RmsNorm", room, tiling.mainBsLength}, job);                              \
  }                                                                                               \
  template <typename T, bool = false>                                                             \
  __aicore__ void LayerNorm(SHMSIM_IN(dst), SHMSIM_IN(mean), SHMSIM_IN(variance), SHMSIM_IN(src), \
                            SHMSIM_IN(gamma), SHMSIM_IN(beta), SCRATCH() SHMSIM_EPSILON,          \
                            const LayerNormTiling& tiling) {                                      \
    SHMSIM_LIBRARY_CALL(LayerNorm, T);                                                            \
    SHMSIM_WITH_MOMENTS(SHMSIM_TILED_ROWS);                                                       \
    library::normalize({"LayerNorm", room, tiling.bsCurLength}, job);                             \
  }                                                                                               \
  template <typename T, bool = false, bool isBasicBlock = false>                                  \
  __aicore__ void DeepNorm(SHMSIM_IN(dst), SHMSIM_IN(mean), SHMSIM_IN(variance), SHMSIM_IN(src),  \
                           SHMSIM_IN(gx), SHMSIM_IN(beta), SHMSIM_IN(gamma),                      \
                           SCRATCH() shmsim::ascendc::Like<T> alpha, SHMSIM_EPSILON,              \
                           const DeepNormTiling& tiling) {                                        \
    SHMSIM_LIBRARY_CALL(DeepNorm, T);                                                             \
    SHMSIM_WITH_MOMENTS(SHMSIM_TILED_ROWS);                                                       \
    job.residual = lanes_of(gx);                                                                  \
    job.alpha = alpha;                                                                            \
    library::normalize({"DeepNorm", room, tiling.bsCurLength}, job);                              \
  }                                                                                               \
  template <typename T, bool = false, bool isBasicBlock = false>                                  \
  __aicore__ void BatchNorm(SHMSIM_IN(dst), SHMSIM_IN(mean), SHMSIM_IN(variance), SHMSIM_IN(src), \
                            SHMSIM_IN(gamma), SHMSIM_IN(beta), SCRATCH() SHMSIM_EPSILON,          \
                            const BatchNormTiling& tiling) {                                      \
    SHMSIM_LIBRARY_CALL(BatchNorm, T);                                                            \
    SHMSIM_WITH_MOMENTS({tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize});        \
    job.over = library::Normalization::Over::column;                                              \
    job.channels = tiling.originalBLength;                                                        \
    library::normalize({"BatchNorm", room}, job);                                                 \
  }                                                                                               \
  template <typename T, bool = false>                                                             \
  __aicore__ void GroupNorm(SHMSIM_IN(dst), SHMSIM_IN(mean), SHMSIM_IN(variance), SHMSIM_IN(src), \
                            SHMSIM_IN(gamma), SHMSIM_IN(beta), SCRATCH() SHMSIM_EPSILON,          \
                            const GroupNormTiling& tiling) {                                      \
    SHMSIM_LIBRARY_CALL(GroupNorm, T);                                                            \
    SHMSIM_WITH_MOMENTS({tiling.n * tiling.c, tiling.hw, tiling.hwAlignSize});                    \
    job.over = library::Normalization::Over::group;                                               \
    job.group_rows = tiling.d;                                                                    \
    job.channels = tiling.c;                                                                      \
    library::normalize({"GroupNorm", room, tiling.bsCurLength * tiling.d}, job);                  \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_TILED, )

#define SHMSIM_OF_ROWS(SCRATCH, room, ...)                                                        \
  template <typename U, typename T, bool = false, const LayerNormConfig& config = LNCFG_NORM>     \
  __aicore__ void LayerNorm(                                                                      \
      SHMSIM_IN(dst), SHMSIM_FLOATS(mean), SHMSIM_FLOATS(rstd), SHMSIM_IN(src),                   \
      const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,                     \
      SCRATCH() const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {               \
    SHMSIM_LIBRARY_CALL(LayerNormOfRows, T, U);                                                   \
    SHMSIM_CONFIGURED;                                                                            \
    job.mean = lanes_of(mean);                                                                    \
    (config.isOutputRstd || kArch != 3510 ? job.inverse_deviation : job.variance) =               \
        lanes_of(rstd);                                                                           \
    library::normalize({"LayerNorm", room, tiling.aCurLength}, job);                              \
  }                                                                                               \
  template <typename U, typename T, bool = false, const NormalizeConfig& config = NLCFG_NORM>     \
  __aicore__ void Normalize(SHMSIM_IN(dst), SHMSIM_FLOATS(rstd), SHMSIM_FLOATS(mean),             \
                            SHMSIM_FLOATS(variance), SHMSIM_IN(src), const LocalTensor<U>& gamma, \
                            const LocalTensor<U>& beta, SCRATCH() float epsilon,                  \
                            const NormalizePara& para) {                                          \
    SHMSIM_LIBRARY_CALL(Normalize, T, U);                                                         \
    static_assert(config.reducePattern == ReducePattern::AR, "Normalize takes only AR");          \
    SHMSIM_CONFIGURED;                                                                            \
    job.inverse_deviation = lanes_of(rstd);                                                       \
    job.given_mean = lanes_of(mean);                                                              \
    job.given_variance = lanes_of(variance);                                                      \
    library::normalize({"Normalize", room}, job);                                                 \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_OF_ROWS, )

#define SHMSIM_GRADIENTS(SCRATCH, room, ...)                                                       \
  template <typename T, bool = false>                                                              \
  __aicore__ void LayerNormGrad(                                                                   \
      SHMSIM_IN(dx), SHMSIM_IN(normalized), SHMSIM_IN(dy), SHMSIM_IN(src), SHMSIM_IN(variance),    \
      SHMSIM_IN(mean), SHMSIM_IN(gamma), SCRATCH() SHMSIM_EPSILON,                                 \
      const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}) {                     \
    SHMSIM_LIBRARY_CALL(LayerNormGrad, T);                                                         \
    library::normalization_gradient({"LayerNormGrad", room, tiling.nohCalSize}, SHMSIM_TILED_ROWS, \
                                    lanes_of(dx), lanes_of(normalized), lanes_of(dy),              \
                                    lanes_of(src), {lanes_of(mean), lanes_of(variance)},           \
                                    lanes_of(gamma), epsilon);                                     \
  }                                                                                                \
  template <typename T, bool = false>                                                              \
  __aicore__ void LayerNormGradBeta(SHMSIM_IN(dgamma), SHMSIM_IN(dbeta), SHMSIM_IN(normalized),    \
                                    SHMSIM_IN(dy),                                                 \
                                    SCRATCH() const LayerNormGradBetaTiling& tiling) {             \
    SHMSIM_LIBRARY_CALL(LayerNormGradBeta, T);                                                     \
    library::parameter_gradients({"LayerNormGradBeta", room, tiling.bsCurLength},                  \
                                 SHMSIM_TILED_ROWS, lanes_of(dgamma), lanes_of(dbeta),             \
                                 lanes_of(normalized), lanes_of(dy));                              \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_GRADIENTS, )

#define SHMSIM_MOMENTS(U)                                                                \
  const LocalTensor<U>&mean, const LocalTensor<U>&variance, const LocalTensor<U>&inMean, \
      const LocalTensor<U>&inVariance
#define SHMSIM_AFTER_AND_BEFORE \
  {lanes_of(mean), lanes_of(variance)}, { lanes_of(inMean), lanes_of(inVariance) }
#define SHMSIM_JOIN(room, mean_weight, ...)                                                \
  library::join_samples({"WelfordFinalize", room}, SHMSIM_AFTER_AND_BEFORE, para.abLength, \
                        __VA_ARGS__, mean_weight,                                          \
                        config.isCorrection ? para.rRecWithCorrection : para.rRec)

#define SHMSIM_WELFORD(SCRATCH, room, ...)                                                       \
  template <typename T, typename U, bool = false,                                                \
            const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>                            \
  __aicore__ void WelfordUpdate(SHMSIM_MOMENTS(U), SHMSIM_IN(src),                               \
                                SCRATCH() const WelfordUpdateParam& para) {                      \
    SHMSIM_LIBRARY_CALL(WelfordUpdate, T, U);                                                    \
    library::add_samples({"WelfordUpdate", room}, SHMSIM_AFTER_AND_BEFORE, lanes_of(src),        \
                         para.abComputeLength, config.isInplace ? para.abLength : 0, para.nRec); \
  }                                                                                              \
  template <bool = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>          \
  __aicore__ void WelfordFinalize(SHMSIM_MOMENTS(float),                                         \
                                  SCRATCH() const WelfordFinalizePara& para) {                   \
    using namespace shmsim::ascendc;                                                             \
    if (para.tailCountLength == 0) {                                                             \
      SHMSIM_JOIN(room, para.abRec / para.rnLength, {{}, para.abLength, para.rnLength, 0});      \
    } else {                                                                                     \
      SHMSIM_JOIN(room, para.rRec, {{}, para.headCountLength, para.headCount, para.tailCount});  \
    }                                                                                            \
  }                                                                                              \
  template <bool = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>          \
  __aicore__ void WelfordFinalize(SHMSIM_MOMENTS(float), const LocalTensor<int32_t>& counts,     \
                                  SCRATCH() const WelfordFinalizePara& para) {                   \
    using namespace shmsim::ascendc;                                                             \
    SHMSIM_JOIN(room, para.rRec, {lanes_of(counts), 0, 0, 0});                                   \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_WELFORD, )

#undef SHMSIM_WELFORD
#undef SHMSIM_JOIN
#undef SHMSIM_AFTER_AND_BEFORE
#undef SHMSIM_MOMENTS
#undef SHMSIM_GRADIENTS
#undef SHMSIM_OF_ROWS
#undef SHMSIM_TILED
#undef SHMSIM_CONFIGURED
#undef SHMSIM_WITH_MOMENTS
#undef SHMSIM_TILED_ROWS
#undef SHMSIM_EPSILON
#undef SHMSIM_FLOATS
#undef SHMSIM_IN

}  // namespace AscendC
