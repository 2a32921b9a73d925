// The host's classes that choose a TCubeTiling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

// The kernel's record, behind the accessors of the framework's.
struct TCubeTiling : ::TCubeTiling, shmsim::ascendc::TilingRecord<TCubeTiling> {
  TCubeTiling() : ::TCubeTiling{} {}

  // clang-format off
#define SHMSIM_F(name) SHMSIM_TILING_ACCESSORS(int32_t, name)
  SHMSIM_F(usedCoreNum) SHMSIM_F(M) SHMSIM_F(N) SHMSIM_F(Ka) SHMSIM_F(Kb) SHMSIM_F(singleCoreM) SHMSIM_F(singleCoreN) SHMSIM_F(singleCoreK)
  SHMSIM_F(baseM) SHMSIM_F(baseN) SHMSIM_F(baseK) SHMSIM_F(depthA1) SHMSIM_F(depthB1) SHMSIM_F(stepM) SHMSIM_F(stepN) SHMSIM_F(isBias) SHMSIM_F(transLength)
  SHMSIM_F(iterateOrder) SHMSIM_F(shareMode) SHMSIM_F(shareL1Size) SHMSIM_F(shareL0CSize) SHMSIM_F(shareUbSize)
  SHMSIM_F(batchM) SHMSIM_F(batchN) SHMSIM_F(singleBatchM) SHMSIM_F(singleBatchN) SHMSIM_F(stepKa) SHMSIM_F(stepKb)
  SHMSIM_F(depthAL1CacheUB) SHMSIM_F(depthBL1CacheUB) SHMSIM_F(dbL0A) SHMSIM_F(dbL0B) SHMSIM_F(dbL0C)
  SHMSIM_F(ALayoutInfoB) SHMSIM_F(ALayoutInfoS) SHMSIM_F(ALayoutInfoN) SHMSIM_F(ALayoutInfoG) SHMSIM_F(ALayoutInfoD)
  SHMSIM_F(BLayoutInfoB) SHMSIM_F(BLayoutInfoS) SHMSIM_F(BLayoutInfoN) SHMSIM_F(BLayoutInfoG) SHMSIM_F(BLayoutInfoD)
  SHMSIM_F(CLayoutInfoB) SHMSIM_F(CLayoutInfoS1) SHMSIM_F(CLayoutInfoN) SHMSIM_F(CLayoutInfoG) SHMSIM_F(CLayoutInfoS2)
  SHMSIM_F(BatchNum) SHMSIM_F(mxTypePara)
#undef SHMSIM_F
  // clang-format on
};

}  // namespace optiling

namespace matmul_tiling {

inline constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
inline constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

// clang-format off
enum class DataType : int32_t {
  DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64,
  DT_UINT64, DT_DOUBLE, DT_BOOL, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64,
  DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF,
  DT_DUAL, DT_VARIANT, DT_BF16, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_BFLOAT16,
  DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2,
  DT_MAX,
};
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, TSCM, MAX,
  LCM = VECCALC, SHM = SPM,
};
enum class CubeFormat : int32_t {
  ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND,
};
// clang-format on
enum class TilingPolicy : int32_t { FIXED_A_TSCM, FIXED_B_TSCM, FIXED_A_B_TSCM, NO_POLICY };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct MatTilingType {
  TPosition pos = TPosition::GM;
  CubeFormat type = CubeFormat::ND;
  DataType dataType = DataType::DT_FLOAT;
  bool isTrans = false;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool cacheUb = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vectorToNz = false)
      : mmConfigType(type),
        enableL1CacheUB(cacheUb),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vectorToNz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace shmsim::ascendc::matmul {

// A size that is not positive is left to the tiling.
struct Sizes {
  int32_t m = -1, n = -1, k = -1;
};

// All that a program has said about its product.
struct Wishes {
  matmul_tiling::PlatformInfo chip;
  int64_t l1_bytes = -1, l0c_bytes = -1, ub_bytes = -1, bias_table_bytes = -1;
  matmul_tiling::MatTilingType a, b, c, bias;
  ::TCubeTiling given = {};  // The whole shape, the batches, the bias and the order.
  Sizes shape;
  Sizes base;
  Sizes single, most_single, least_single, single_unit;
  int32_t cores = 1;
  bool splits_k = false;
  bool is_scaled = false;
  bool is_sparse = false;
  bool has_column_scales = false;
};

matmul_tiling::PlatformInfo describe_chip(const platform_ascendc::PlatformAscendC& platform);
// Warns and returns false if the wishes cannot be met.
bool choose_tiling(const Wishes& wishes, ::TCubeTiling& tiling);

}  // namespace shmsim::ascendc::matmul

namespace matmul_tiling {

// Its calls return 0, or -1 for a failure.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase()
      : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
      : MatmulApiTilingBase(shmsim::ascendc::matmul::describe_chip(platform)) {}
  explicit MatmulApiTilingBase(const PlatformInfo& chip) { wishes_.chip = chip; }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false) {
    return set(wishes_.a, {position, format, type, transposed});
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false) {
    return set(wishes_.b, {position, format, type, transposed});
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return set(wishes_.c, {position, format, type});
  }
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return set(wishes_.bias, {position, format, type});
  }
  // Scales get the same room wherever they come from.
  int32_t SetScaleAType(TPosition, CubeFormat, bool = false) {
    return set(wishes_.is_scaled, true);
  }
  int32_t SetScaleBType(TPosition, CubeFormat, bool = true) { return set(wishes_.is_scaled, true); }
  int32_t SetMadType(MatrixMadType type) {
    return set(wishes_.is_scaled, type == MatrixMadType::MXMODE);
  }
  int32_t SetDequantType(DequantType type) {
    return set(wishes_.has_column_scales, type == DequantType::TENSOR);
  }
  int32_t SetSparse(bool sparse = false) { return set(wishes_.is_sparse, sparse); }
  int32_t EnableBias(bool enable = false) { return set(wishes_.given.isBias, enable); }
  int32_t SetBias(bool enable = false) { return EnableBias(enable); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set(wishes_.shape, {m, n, k}); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t kOfA, int32_t kOfB) {
    ::TCubeTiling& t = wishes_.given;
    return set_positive({&t.M, &t.N, &t.Ka, &t.Kb}, {m, n, kOfA, kOfB});
  }
  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    ::TCubeTiling& t = wishes_.given;
    return set_positive(
        {&t.ALayoutInfoB, &t.ALayoutInfoS, &t.ALayoutInfoN, &t.ALayoutInfoG, &t.ALayoutInfoD},
        {b, s, n, g, d});
  }
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    ::TCubeTiling& t = wishes_.given;
    return set_positive(
        {&t.BLayoutInfoB, &t.BLayoutInfoS, &t.BLayoutInfoN, &t.BLayoutInfoG, &t.BLayoutInfoD},
        {b, s, n, g, d});
  }
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    ::TCubeTiling& t = wishes_.given;
    return set_positive(
        {&t.CLayoutInfoB, &t.CLayoutInfoS1, &t.CLayoutInfoN, &t.CLayoutInfoG, &t.CLayoutInfoS2},
        {b, s, n, g, d});
  }
  int32_t SetBatchNum(int32_t count) { return set_positive({&wishes_.given.BatchNum}, {count}); }
  int32_t SetBatchInfoForNormal(int32_t ofA, int32_t ofB, int32_t m, int32_t n, int32_t k) {
    const int32_t count = ofA > ofB ? ofA : ofB;
    return SetALayout(ofA, m, 1, 1, k) | SetBLayout(ofB, n, 1, 1, k) |
           SetCLayout(count, m, 1, 1, n) | SetBatchNum(count);
  }

  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return m == 0 || n == 0 || k == 0 ? -1 : set(wishes_.base, {m, n, k});
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t table = -1) {
    return set(wishes_.l1_bytes, l1) | set(wishes_.l0c_bytes, l0c) | set(wishes_.ub_bytes, ub) |
           set(wishes_.bias_table_bytes, table);
  }
  int32_t SetTraverse(MatrixTraverse order) {
    return set(wishes_.given.iterateOrder, order == MatrixTraverse::FIRSTN);
  }
  void SetMatmulConfigParams(int32_t = 1, bool = false, ScheduleType = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool = false) {
    if (order != MatrixTraverse::NOSET) {
      SetTraverse(order);
    }
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    SetMatmulConfigParams(params.mmConfigType, params.enableL1CacheUB, params.scheduleType,
                          params.traverse, params.enVecND2NZ);
  }
  // The vendor documents these two as having no effect.
  int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1,
                        int32_t = -1) {
    return 0;
  }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

  int64_t GetTiling(::TCubeTiling& tiling) {
    if (!shmsim::ascendc::matmul::choose_tiling(wishes_, chosen_)) {
      return -1;
    }
    return set(tiling, chosen_);
  }
  int32_t GetBaseM() const { return chosen_.baseM; }
  int32_t GetBaseN() const { return chosen_.baseN; }
  int32_t GetBaseK() const { return chosen_.baseK; }
  bool EnableL1BankConflictOptimise() const { return false; }  // L1 has no banks here.

 protected:
  template <typename T>
  static int32_t set(T& field, const std::common_type_t<T>& value) {
    field = value;
    return 0;
  }

  int32_t count_cores(int32_t& cores, int32_t& alongM, int32_t& alongN) const {
    if (chosen_.usedCoreNum == 0) {
      return -1;
    }
    const int32_t m = wishes_.shape.m > 0 ? wishes_.shape.m : chosen_.M;
    const int32_t n = wishes_.shape.n > 0 ? wishes_.shape.n : chosen_.N;
    return set(cores, chosen_.usedCoreNum) | set(alongM, (m - 1) / chosen_.singleCoreM + 1) |
           set(alongN, (n - 1) / chosen_.singleCoreN + 1);
  }

  shmsim::ascendc::matmul::Wishes wishes_;
  ::TCubeTiling chosen_ = {};

 private:
  template <size_t kCount>
  static int32_t set_positive(int32_t* const (&fields)[kCount], const int32_t (&values)[kCount]) {
    int32_t result = 0;
    for (size_t index = 0; index < kCount; ++index) {
      result |= values[index] > 0 ? set(*fields[index], values[index]) : -1;
    }
    return result;
  }
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores) { return cores > 0 ? set(wishes_.cores, cores) : -1; }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return set(wishes_.single, {m, n, k});
  }
  int32_t SetSingleRange(int32_t mostM = -1, int32_t mostN = -1, int32_t mostK = -1,
                         int32_t leastM = -1, int32_t leastN = -1, int32_t leastK = -1) {
    return set(wishes_.most_single, {mostM, mostN, mostK}) |
           set(wishes_.least_single, {leastM, leastN, leastK});
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) {
    return set(wishes_.single_unit, {m, n, k});
  }
  void EnableMultiCoreSplitK(bool enable) { wishes_.splits_k = enable; }
  void SetSplitK(bool enable) { EnableMultiCoreSplitK(enable); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    return chosen_.usedCoreNum == 0 ? -1
                                    : set(m, chosen_.singleCoreM) | set(n, chosen_.singleCoreN) |
                                          set(k, chosen_.singleCoreK);
  }
  int32_t GetCoreNum(int32_t& cores, int32_t& alongM, int32_t& alongN) const {
    return count_cores(cores, alongM, alongN);
  }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& alongM, int32_t& alongN, int32_t& alongBatchM,
                     int32_t& alongBatchN) const {
    return count_cores(cores, alongM, alongN) | set(alongBatchM, 1) | set(alongBatchN, 1);
  }
};

}  // namespace matmul_tiling

#define SHMSIM_MATMUL_BUFFER_SIZES(Name)                                                       \
  inline int32_t Name(const TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};                     \
    return 0;                                                                                  \
  }
SHMSIM_MATMUL_BUFFER_SIZES(MatmulGetTmpBufSize)
SHMSIM_MATMUL_BUFFER_SIZES(MatmulGetTmpBufSizeV2)
SHMSIM_MATMUL_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
SHMSIM_MATMUL_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSizeV2)
SHMSIM_MATMUL_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
SHMSIM_MATMUL_BUFFER_SIZES(BatchMatmulGetTmpBufSizeV2)
#undef SHMSIM_MATMUL_BUFFER_SIZES
