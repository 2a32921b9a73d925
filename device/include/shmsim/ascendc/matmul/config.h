// MatmulConfig and the functions that make one. Programs fill these records by position, so their
// fields are in the vendor's order.
#pragma once

#include <stdint.h>

enum class CubeFormat {
  ND,
  NZ,
  ZN,
  ZZ,
  NN,
  ND_ALIGN,
  SCALAR,
  VECTOR,
  COLUMN_MAJOR,
  ROW_MAJOR = ND
};
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };

enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255,
};

enum class DecompressionMode {
  DECOMP_NONE,
  DECOMP_2bitTo8bit,
  DECOMP_3bitTo8bit,
  DECOMP_4bitTo8bit,
  DECOMP_16bitTo64bit,
  DECOMP_1bitTo8bit,
  DECOMP_1bitTo4bit,
  DECOMP_2bitTo4bit,
  DECOMP_3bitTo4bit,
};

inline constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 * 1024;

struct MatmulConfig {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
  uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
  bool enUnitFlag = true;
  bool isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true;
  bool enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true;
  bool enableUBReuse = false, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false;
  bool isBiasBatch = true;
  bool enableStaticPadZeros = false, isPartialOutput = false, enableMixDualMaster = false;
  bool isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false;
  bool isCO1Shared = false;
  uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false, enableRelu = false;
  DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

struct MatmulShapeParams {
  uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
};

struct MatmulQuantParams {
  bool isPerTensor = false, hasAntiQuantOffset = false;
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::NONE;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
};

struct MatmulFuncParams {
  bool intrinsicsCheck = false, enVecND2NZ = false;
  bool enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::ORDER_M;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true;
  bool enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false;
  bool isEnableChannelSplit = false, enableKdimReorderLoad = false;
  bool enableL1BankConflictOptimise = false, enableRelu = false;
  DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

struct MatmulBiasParams {
  bool enableSetBias = true;
};

namespace shmsim::ascendc::matmul {

constexpr MatmulConfig config_of(bool MatmulConfig::* kind, bool long_rows, bool many_batches,
                                 bool unit_flags) {
  MatmulConfig config;
  config.*kind = true;
  config.intrinsicsCheck = long_rows;
  config.isNBatch = many_batches;
  config.enUnitFlag = unit_flags;
  config.enableUBReuse = true;
  return config;
}

#define SHMSIM_TAKE(field) config.field = part.field

constexpr void amend(MatmulConfig& config, const MatmulShapeParams& part) {
  SHMSIM_TAKE(singleCoreM), SHMSIM_TAKE(singleCoreN), SHMSIM_TAKE(singleCoreK);
  SHMSIM_TAKE(basicM), SHMSIM_TAKE(basicN), SHMSIM_TAKE(basicK);
}
constexpr void amend(MatmulConfig& config, const MatmulQuantParams& part) {
  SHMSIM_TAKE(isPerTensor), SHMSIM_TAKE(hasAntiQuantOffset);
}
constexpr void amend(MatmulConfig& config, const MatmulBatchParams& part) {
  SHMSIM_TAKE(isNBatch), SHMSIM_TAKE(batchMode), SHMSIM_TAKE(isBiasBatch), SHMSIM_TAKE(bmmOutMode);
}
constexpr void amend(MatmulConfig& config, const MatmulFuncParams& part) {
  SHMSIM_TAKE(intrinsicsCheck), SHMSIM_TAKE(enVecND2NZ), SHMSIM_TAKE(enableDoubleCache);
  SHMSIM_TAKE(enableL1CacheUB), SHMSIM_TAKE(doMTE2Preload), SHMSIM_TAKE(iterateOrder);
  SHMSIM_TAKE(scheduleType), SHMSIM_TAKE(enableReuse), SHMSIM_TAKE(enableUBReuse);
  SHMSIM_TAKE(isPartialOutput), SHMSIM_TAKE(isA2B2Shared), SHMSIM_TAKE(isEnableChannelSplit);
  SHMSIM_TAKE(enableKdimReorderLoad), SHMSIM_TAKE(enableL1BankConflictOptimise);
  SHMSIM_TAKE(enableRelu), SHMSIM_TAKE(decompMode);
}
constexpr void amend(MatmulConfig& config, const MatmulBiasParams& part) {
  SHMSIM_TAKE(enableSetBias);
}

#undef SHMSIM_TAKE

}  // namespace shmsim::ascendc::matmul

constexpr MatmulConfig GetNormalConfig(bool longRows = false, bool manyBatches = false,
                                       bool vectorToNz = false,
                                       BatchMode batches = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuse = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                                       bool unitFlags = true, bool dualMaster = false,
                                       BatchOutMode batchOutput = SINGLE_BATCH) {
  MatmulConfig config =
      shmsim::ascendc::matmul::config_of(&MatmulConfig::doNorm, longRows, manyBatches, unitFlags);
  config.enVecND2NZ = vectorToNz;
  config.batchMode = batches;
  config.enableReuse = reuse;
  config.iterateOrder = order;
  config.scheduleType = schedule;
  config.enableMixDualMaster = dualMaster;
  config.bmmOutMode = batchOutput;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool longRows = false, bool manyBatches = false,
                                    uint32_t preload = 0, bool vectorToNz = false,
                                    bool perTensor = false, bool hasOffset = false,
                                    bool unitFlags = false, bool reuse = true, bool reuseUb = true,
                                    bool cacheUb = false, bool dualMaster = false,
                                    bool staggerK = false, bool spreadBanks = false) {
  MatmulConfig config = shmsim::ascendc::matmul::config_of(&MatmulConfig::doMultiDataLoad, longRows,
                                                           manyBatches, unitFlags);
  config.doMTE2Preload = preload;
  config.enVecND2NZ = vectorToNz;
  config.isPerTensor = perTensor;
  config.hasAntiQuantOffset = hasOffset;
  config.enableReuse = reuse;
  config.enableUBReuse = reuseUb;
  config.enableL1CacheUB = cacheUb;
  config.enableMixDualMaster = dualMaster;
  config.enableKdimReorderLoad = staggerK;
  config.enableL1BankConflictOptimise = spreadBanks;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool longRows = false, bool manyBatches = false,
                                           uint32_t preload = 0, bool vectorToNz = false,
                                           bool perTensor = false, bool hasOffset = false) {
  MatmulConfig config =
      GetMDLConfig(longRows, manyBatches, preload, vectorToNz, perTensor, hasOffset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool longRows = false,
                                      bool manyBatches = false,
                                      BatchMode batches = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config =
      shmsim::ascendc::matmul::config_of(&MatmulConfig::doBasicBlock, longRows, manyBatches, false);
  shmsim::ascendc::matmul::amend(config, MatmulShapeParams{0, 0, 0, m, n, k});
  config.batchMode = batches;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool longRows = false, bool manyBatches = false,
                                            bool vectorToNz = false,
                                            BatchMode batches = BatchMode::BATCH_LESS_THAN_L1,
                                            bool doubleCache = false, bool unitFlags = true) {
  MatmulConfig config = shmsim::ascendc::matmul::config_of(&MatmulConfig::doIBShareNorm, longRows,
                                                           manyBatches, unitFlags);
  config.enVecND2NZ = vectorToNz;
  config.batchMode = batches;
  config.enableDoubleCache = doubleCache;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

template <MatmulConfigMode mode, typename... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  MatmulConfig config = mode == MatmulConfigMode::CONFIG_NORM         ? GetNormalConfig()
                        : mode == MatmulConfigMode::CONFIG_MDL        ? GetMDLConfig()
                        : mode == MatmulConfigMode::CONFIG_SPECIALMDL ? GetSpecialMDLConfig()
                                                                      : GetIBShareNormConfig();
  (shmsim::ascendc::matmul::amend(config, parts), ...);
  return config;
}
