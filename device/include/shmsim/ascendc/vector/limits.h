// The extreme and special values of the element types.
#pragma once

#include "shmsim/ascendc/vector/fill.h"

namespace AscendC {

template <typename T>
struct NumericLimits {
 private:
  static constexpr shmsim::ElementType kType = shmsim::element_type_of<T>;
  static constexpr bool kFloating = shmsim::is_floating(kType);
  static constexpr uint64_t kTop = uint64_t{1} << (8 * sizeof(T) - 1);
  static constexpr uint64_t kSmallestNormal =
      kType == shmsim::ElementType::float16 ? 0x400 : kTop >> 8;
  static constexpr uint64_t kInfinity = kTop - kSmallestNormal;

  __aicore__ static constexpr uint64_t LowestInteger() {
    if constexpr (kFloating) {
      return 0;
    } else {
      return T(-1) < T(0) ? kTop : 0;
    }
  }

 public:
#define SHMSIM_LIMIT(Name, floating_bits, integer_bits)                                 \
  __aicore__ static constexpr T Name() {                                                \
    return shmsim::ascendc::from_bits<T>(kFloating ? (floating_bits) : (integer_bits)); \
  }                                                                                     \
  __aicore__ static void Name(const LocalTensor<T>& dst, uint32_t count) {              \
    Duplicate(dst, Name(), count);                                                      \
  }
  SHMSIM_LIMIT(Max, kInfinity - 1, LowestInteger() - 1)
  SHMSIM_LIMIT(Lowest, kTop | (kInfinity - 1), LowestInteger())
  SHMSIM_LIMIT(Min, kSmallestNormal, LowestInteger())
  SHMSIM_LIMIT(Infinity, kInfinity, 0)
  SHMSIM_LIMIT(NegativeInfinity, kTop | kInfinity, 0)
  SHMSIM_LIMIT(QuietNaN, kInfinity | kSmallestNormal / 2, 0)
  SHMSIM_LIMIT(SignalingNaN, kInfinity | kSmallestNormal / 4, 0)
  SHMSIM_LIMIT(DeNormMin, 1, 0)
#undef SHMSIM_LIMIT
};

}  // namespace AscendC
