// Choosing a TCubeTiling. It is valid and sensible, but not always the one that the vendor's
// library would choose. Programs often get by with no code for tails, so even cuts are preferred.
#include "shmsim/ascendc/matmul/host_tiling.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "device/findings/finding.h"
#include "device/timing/chip.h"
#include "shmsim/ascendc/matmul/l1_steps.h"

namespace shmsim::ascendc::matmul {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MatTilingType;
using matmul_tiling::TPosition;

constexpr std::int64_t kSumBytes = 4;
constexpr std::int64_t kLongestBaseSide = 256;
constexpr std::int64_t kLongestBaseDepth = 2048;
// Smaller shares of M, N and K are not worth a core.
constexpr Sizes kSmallestShare = {64, 128, 256};
// Loading a line of A or B takes about as long as this many elements of C.
constexpr double kLineCost = 32;
constexpr double kCostOfTails = 1.5;

struct Unmet : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::uint32_t element_bits(const MatTilingType& matrix) {
  switch (matrix.dataType) {
    case DataType::DT_INT4:
    case DataType::DT_FLOAT4_E2M1:
    case DataType::DT_FLOAT4_E1M2:
      return 4;
    case DataType::DT_INT8:
    case DataType::DT_UINT8:
    case DataType::DT_HIFLOAT8:
    case DataType::DT_FLOAT8_E4M3FN:
    case DataType::DT_FLOAT8_E5M2:
      return 8;
    case DataType::DT_FLOAT16:
    case DataType::DT_BF16:
    case DataType::DT_BFLOAT16:
      return 16;
    case DataType::DT_FLOAT:
    case DataType::DT_INT32:
      return 32;
    default:
      throw Unmet(fmt::format("Matmul has no DataType {}", raw(matrix.dataType)));
  }
}

bool is_in_ub(const MatTilingType& matrix) {
  return matrix.pos >= TPosition::VECIN && matrix.pos <= TPosition::VECCALC;
}
bool is_in_l1(const MatTilingType& matrix) {
  return matrix.pos == TPosition::TSCM || matrix.pos == TPosition::A1 ||
         matrix.pos == TPosition::B1;
}

std::int64_t given_or(std::int64_t given, std::int64_t otherwise) {
  return given > 0 ? given : otherwise;
}

// A or B.
struct Factor {
  std::uint32_t bits;
  bool by_depth;
  bool is_in_l1;

  Factor(const MatTilingType& matrix, bool is_b)
      : bits(element_bits(matrix)),
        by_depth(is_b !=
                 (matrix.isTrans != (matrix.type == matmul_tiling::CubeFormat::COLUMN_MAJOR))),
        is_in_l1(matmul::is_in_l1(matrix)) {}

  std::int64_t line_unit() const { return by_depth ? square_side(bits) : kFractalSide; }
};

// M, N or K, and how a core's share of it may be chosen.
struct Axis {
  std::int64_t size;
  std::int64_t unit;
  std::int64_t fixed;  // Not positive if it is free.
  std::int64_t least;
  std::int64_t most;
  bool has_fixed_base;

  std::int64_t parts(std::int64_t share) const { return pieces(size, share); }
  bool is_even(std::int64_t share) const { return size % share == 0; }

  // From the longest down.
  std::vector<std::int64_t> shares(std::int64_t cores) const {
    if (fixed > 0) {
      return {fixed};
    }
    std::vector<std::int64_t> all;
    for (std::int64_t count = 1; count <= cores; ++count) {
      const std::int64_t share =
          std::min({size, most, padded(std::max(pieces(size, count), least), unit)});
      if (all.empty() || share != all.back()) {
        all.push_back(share);
      }
    }
    return all;
  }
};

class Chooser {
 public:
  explicit Chooser(const Wishes& wishes)
      : wishes_(wishes), a_(wishes.a, false), b_(wishes.b, true), tiling_(wishes.given) {
    for (std::int32_t* side : {&wishes_.base.m, &wishes_.base.n}) {
      *side = padded(std::max(*side, 0), kFractalSide);
    }
  }

  TCubeTiling choose() {
    share_among_cores();
    choose_base();
    fill_l1();
    tiling_.batchM = tiling_.batchN = tiling_.singleBatchM = tiling_.singleBatchN = 1;
    tiling_.mxTypePara = wishes_.is_scaled ? 0x01010101 : 0;
    return tiling_;
  }

 private:
  std::int64_t depth_unit() const {
    return wishes_.is_scaled || wishes_.is_sparse ? kScalePairDepth : square_side(a_.bits);
  }

  Axis axis(std::int32_t Sizes::* which, std::int64_t whole, std::int64_t unit, bool is_cut) const {
    const std::int64_t size = given_or(wishes_.shape.*which, whole);
    if (size <= 0) {
      throw Unmet("neither SetShape nor SetOrgShape has given the product its size");
    }
    const std::int64_t base = which == &Sizes::k ? 0 : wishes_.base.*which;
    unit = std::lcm(given_or(base, unit), given_or(wishes_.single_unit.*which, 1));
    // A program that names fewer cores than the chip has often launches just those.
    const bool uses_all = std::cmp_less(wishes_.cores, chip().cube_cores);
    return {size,
            unit,
            given_or(wishes_.single.*which, is_cut ? 0 : size),
            given_or(wishes_.least_single.*which, uses_all ? 1 : kSmallestShare.*which),
            given_or(wishes_.most_single.*which, size),
            base > 0};
  }

  // A factor in a core's own buffer has been put there whole.
  void share_among_cores() {
    const auto is_global = [](const MatTilingType& matrix) { return matrix.pos == TPosition::GM; };
    const Axis m = axis(&Sizes::m, tiling_.M, a_.line_unit(), is_global(wishes_.a));
    const Axis n = axis(&Sizes::n, tiling_.N, b_.line_unit(), is_global(wishes_.b));
    const Axis k =
        axis(&Sizes::k, std::min(tiling_.Ka, tiling_.Kb), depth_unit(), wishes_.splits_k);
    std::optional<double> best;
    for (const std::int64_t depth : k.shares(wishes_.cores)) {
      for (const std::int64_t columns : n.shares(wishes_.cores)) {
        for (const std::int64_t rows : m.shares(wishes_.cores)) {
          const std::int64_t cores = m.parts(rows) * n.parts(columns) * k.parts(depth);
          const bool is_fixed = m.fixed > 0 && n.fixed > 0 && k.fixed > 0;
          // An odd number leaves half of a pair of vector cores idle.
          const bool is_even = m.is_even(rows) && n.is_even(columns) && k.is_even(depth) &&
                               (cores % 2 == 0 || cores == 1 || cores == wishes_.cores);
          // In one column of the program's own tiles, B is loaded once.
          const std::int64_t lines =
              n.has_fixed_base && columns == wishes_.base.n ? 0 : rows + columns;
          const double cost = (static_cast<double>(rows * columns) + kLineCost * lines) * depth *
                              (is_even ? 1 : kCostOfTails);
          if ((cores <= wishes_.cores || is_fixed) && (!best || cost < *best)) {
            best = cost;
            tiling_.usedCoreNum = std::min<std::int64_t>(cores, wishes_.cores);
            tiling_.singleCoreM = rows;
            tiling_.singleCoreN = columns;
            tiling_.singleCoreK = depth;
          }
        }
      }
    }
    if (!best) {
      throw Unmet(fmt::format("{} cores cannot cover the product with shares of the size asked for",
                              wishes_.cores));
    }
    tiling_.M = given_or(tiling_.M, m.size);
    tiling_.N = given_or(tiling_.N, n.size);
    tiling_.Ka = given_or(tiling_.Ka, k.size);
    tiling_.Kb = given_or(tiling_.Kb, k.size);
  }

  // The longest side up to the limit; or one that leaves no tail, if that is at least half as long.
  static std::int64_t side_for(std::int64_t share, std::int64_t unit, std::int64_t limit) {
    const std::int64_t longest = std::min(padded(share, unit), std::max(limit / unit * unit, unit));
    for (std::int64_t side = longest; longest < share && 2 * side >= longest; side -= unit) {
      if (share % side == 0) {
        return side;
      }
    }
    return longest;
  }

  static void check_fixed_side(const char* name, std::int64_t side, std::int64_t share,
                               std::int64_t unit) {
    if (side > padded(share, unit)) {
      throw Unmet(fmt::format("SetFixSplit gives a {} of {}, and a core's share has room for {}",
                              name, side, padded(share, unit)));
    }
  }

  void choose_base() {
    const Sizes& fixed = wishes_.base;
    check_fixed_side("baseM", fixed.m, tiling_.singleCoreM, a_.line_unit());
    check_fixed_side("baseN", fixed.n, tiling_.singleCoreN, square_side(b_.bits));
    const std::int64_t l0c = given_or(wishes_.l0c_bytes, wishes_.chip.l0CSize);
    std::int64_t elements = l0c / kSumBytes;
    if (is_in_ub(wishes_.c)) {  // The program needs room for what it makes of a tile, too.
      elements = std::min(elements, given_or(wishes_.ub_bytes, wishes_.chip.ubSize) * 8 /
                                        element_bits(wishes_.c) / 2);
      elements = std::bit_floor<std::uint64_t>(elements);
    }
    const std::int64_t table = given_or(wishes_.bias_table_bytes, chip().capacity(Space::bias));
    const std::int64_t widest = tiling_.isBias != 0 && table != 0 ? table / kSumBytes : INT32_MAX;
    const std::int64_t likely_m = given_or(
        fixed.m, std::min(padded(tiling_.singleCoreM, kFractalSide), kLongestBaseSide / 2));
    const std::int64_t n =
        given_or(fixed.n, side_for(tiling_.singleCoreN, b_.line_unit(),
                                   std::min({kLongestBaseSide, widest, elements / likely_m})));
    const std::int64_t m = given_or(fixed.m, side_for(tiling_.singleCoreM, a_.line_unit(),
                                                      std::min(kLongestBaseSide, elements / n)));
    if (m * n * kSumBytes > l0c || n > widest) {
      throw Unmet(fmt::format("a base block of {} by {} does not fit {}", m, n,
                              n > widest ? "the bias table" : "L0C"));
    }
    const std::int64_t l0a = wishes_.chip.l0ASize;
    const std::int64_t l0b = wishes_.chip.l0BSize;
    const auto bytes = [](const Factor& factor, std::int64_t lines, std::int64_t depth) {
      return block_bytes(lines, depth, factor.bits, factor.by_depth);
    };
    std::int64_t k = kLongestBaseDepth;
    while (k > depth_unit() && (2 * bytes(a_, m, k) > l0a || 2 * bytes(b_, n, k) > l0b ||
                                l1_bytes(a_, m, k) + l1_bytes(b_, n, k) > l1_room(n))) {
      k /= 2;
    }
    k = std::min(k, padded(tiling_.singleCoreK, depth_unit()));
    if (fixed.k > 0 && fixed.k % depth_unit() == 0 && bytes(a_, m, fixed.k) <= l0a &&
        bytes(b_, n, fixed.k) <= l0b) {
      k = fixed.k;  // The vendor does not promise to keep it.
    }
    if (bytes(a_, m, k) > l0a || bytes(b_, n, k) > l0b) {
      throw Unmet(fmt::format("a base block of {} by {} does not fit L0A and L0B", m, n));
    }
    tiling_.baseM = m;
    tiling_.baseN = n;
    tiling_.baseK = k;
    tiling_.dbL0A = 2 * bytes(a_, m, k) <= l0a ? 2 : 1;
    tiling_.dbL0B = 2 * bytes(b_, n, k) <= l0b ? 2 : 1;
    tiling_.dbL0C = 1;
    tiling_.shareL0CSize = m * n * kSumBytes;
    tiling_.transLength = is_in_ub(wishes_.c) ? m * n * element_bits(wishes_.c) / 8 : 0;
  }

  std::int64_t l1_bytes(const Factor& factor, std::int64_t lines, std::int64_t depth) const {
    return (factor.is_in_l1 ? 0 : block_bytes(lines, depth, factor.bits, factor.by_depth)) +
           (wishes_.is_scaled ? scale_bytes(lines, depth) : 0);
  }

  // Of the bias and the scales of the result.
  std::int64_t column_bytes(std::int64_t columns) const {
    return columns * ((tiling_.isBias != 0 ? kSumBytes : 0) + (wishes_.has_column_scales ? 8 : 0));
  }

  std::int64_t l1_room(std::int64_t columns) const {
    const auto kept = [&](const Factor& factor, std::int64_t lines) {
      return factor.is_in_l1 ? block_bytes(lines, tiling_.singleCoreK, factor.bits, factor.by_depth)
                             : 0;
    };
    const std::int64_t free = static_cast<std::int64_t>(wishes_.chip.l1Size) -
                              kept(a_, tiling_.singleCoreM) - kept(b_, tiling_.singleCoreN);
    return given_or(wishes_.l1_bytes, free) - column_bytes(columns);
  }

  void fill_l1() {
    const std::int64_t room = l1_room(tiling_.baseN);
    const std::int64_t used = choose_l1_steps(tiling_, l1_bytes(a_, tiling_.baseM, tiling_.baseK),
                                              l1_bytes(b_, tiling_.baseN, tiling_.baseK), room);
    if (used > room) {
      throw Unmet(fmt::format("a base block each of A and B takes {} bytes of L1, and {} are free",
                              used, room));
    }
    tiling_.shareL1Size = used + column_bytes(tiling_.baseN);
  }

  Wishes wishes_;
  Factor a_;
  Factor b_;
  TCubeTiling tiling_;
};

}  // namespace

matmul_tiling::PlatformInfo describe_chip(const platform_ascendc::PlatformAscendC& platform) {
  using platform_ascendc::CoreMemType;
  matmul_tiling::PlatformInfo info = {platform.GetSocVersion()};
  platform.GetCoreMemSize(CoreMemType::L1, info.l1Size);
  platform.GetCoreMemSize(CoreMemType::L0_C, info.l0CSize);
  platform.GetCoreMemSize(CoreMemType::UB, info.ubSize);
  platform.GetCoreMemSize(CoreMemType::L0_A, info.l0ASize);
  platform.GetCoreMemSize(CoreMemType::L0_B, info.l0BSize);
  return info;
}

bool choose_tiling(const Wishes& wishes, TCubeTiling& tiling) {
  const HostCall call = SHMSIM_HOST_CALL;
  try {
    tiling = Chooser(wishes).choose();
    return true;
  } catch (const Unmet& reason) {
    report(FindingKind::api_misuse, Gravity::harmless, call.site,
           fmt::format("GetTiling returns -1: {}", reason.what()));
    return false;
  }
}

}  // namespace shmsim::ascendc::matmul
