// The operations on floats, compiled for each kind of host and chosen at run time.
#include <cmath>

#include "device/ascendc/vector/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/ascendc/vector/float_table.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shmsim::ascendc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

struct Operands {
  template <typename Compute>
  HWY_INLINE void by_vector(Compute compute) const {
    const hn::ScalableTag<float> many;
    const hn::CappedTag<float, 1> one;
    const auto [into, a, b, total] = *this;
    std::uint64_t done = 0;
    for (; done + hn::Lanes(many) <= total; done += hn::Lanes(many)) {
      hn::StoreU(compute(many, hn::LoadU(many, a + done), hn::LoadU(many, b + done)), many,
                 into + done);
    }
    for (; done < total; ++done) {
      hn::StoreU(compute(one, hn::LoadU(one, a + done), hn::LoadU(one, b + done)), one,
                 into + done);
    }
  }

  template <typename Compute>
  HWY_INLINE void by_element(Compute compute) const {
    for (std::uint64_t index = 0; index < count; ++index) {
      result[index] = compute(first[index], second[index]);
    }
  }

  float* result;
  const float* first;
  const float* second;
  std::uint64_t count;
};

// a b + c. Rounding to odd lets a later rounding to fewer bits come out as if it were the only one.
HWY_INLINE float fused(float a, float b, float c, bool to_odd) {
  if (!to_odd) {
    return __builtin_fmaf(a, b, c);
  }
  constexpr std::uint64_t kDropped = (std::uint64_t{1} << 29) - 1;
  const auto bits = std::bit_cast<std::uint64_t>(double{a} * b + c);
  return static_cast<float>(
      std::bit_cast<double>((bits | ((bits & kDropped) + kDropped)) & ~kDropped));
}

constexpr float kLargestHalf = 65504;
constexpr float kHalfOverflows = 65520;

HWY_INLINE bool all_products_below(float bound, const float* a, const float* b,
                                   std::uint64_t count) {
  unsigned beyond = 0;
  for (std::uint64_t index = 0; index < count; ++index) {
    beyond |= __builtin_fabsf(a[index] * b[index]) < bound ? 0U : 1U;
  }
  return beyond == 0;
}

// The product of `first` and `factors`, plus `terms`. One of those two is the result's old value.
HWY_INLINE void multiply_add(const Arithmetic& arithmetic, const Operands& operands,
                             const float* factors, const float* terms) {
  const auto [result, first, second, count] = operands;
  const bool narrow = bits_of(arithmetic.result) < 32;
  const float bound = arithmetic.result == ElementType::float16 ? kHalfOverflows : HUGE_VALF;
  if (!arithmetic.product_overflows || all_products_below(bound, first, factors, count)) {
    for (std::uint64_t index = 0; index < count; ++index) {
      result[index] = fused(first[index], factors[index], terms[index], narrow);
    }
    return;
  }
  for (std::uint64_t index = 0; index < count; ++index) {
    const float product = first[index] * factors[index];
    const float saturated = product != product ? 0 : __builtin_copysignf(kLargestHalf, product);
    const float overflowed =
        arithmetic.overflow == Overflow::wrap ? product * HUGE_VALF : saturated;
    result[index] = __builtin_fabsf(product) < bound
                        ? fused(first[index], factors[index], terms[index], narrow)
                        : overflowed + terms[index];
  }
}

// Unlike a comparison with 0, this holds for -0.
template <typename Tag, typename V>
HWY_INLINE auto has_minus(Tag tag, V value) {
  return hn::Lt(hn::CopySign(hn::Set(tag, 1.0F), value), hn::Zero(tag));
}

// `equal` settles between +0 and -0.
template <typename V>
HWY_INLINE V extreme(V a, V b, V unequal, V equal) {
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), hn::Add(a, b),
                        hn::IfThenElse(hn::Eq(a, b), equal, unequal));
}

// clang-format off
#define SHMSIM_BY_VECTOR(op, expression) \
  case ElementOp::op: \
    return operands.by_vector([]([[maybe_unused]] auto tag, auto a, [[maybe_unused]] auto b) HWY_ATTR { return expression; })
#define SHMSIM_BY_ELEMENT(op, expression) \
  case ElementOp::op: \
    return operands.by_element([](float a, [[maybe_unused]] float b) HWY_ATTR { return expression; })
// clang-format on

void apply_float_table(const Arithmetic& arithmetic, float* result, const float* first,
                       const float* second, std::uint64_t count) {
  const Operands operands{result, first, second, count};
  switch (arithmetic.op) {
    SHMSIM_BY_VECTOR(add, hn::Add(a, b));
    SHMSIM_BY_VECTOR(subtract, hn::Sub(a, b));
    SHMSIM_BY_VECTOR(multiply, hn::Mul(a, b));
    SHMSIM_BY_VECTOR(divide, hn::Div(a, b));
    SHMSIM_BY_VECTOR(maximum, extreme(a, b, hn::Max(a, b), hn::And(a, b)));
    SHMSIM_BY_VECTOR(minimum, extreme(a, b, hn::Min(a, b), hn::Or(a, b)));
    SHMSIM_BY_VECTOR(absolute, hn::Abs(a));
    SHMSIM_BY_VECTOR(negate, hn::Neg(a));
    SHMSIM_BY_VECTOR(absolute_difference, hn::Abs(hn::Sub(a, b)));
    SHMSIM_BY_VECTOR(leaky_relu, hn::IfThenElse(has_minus(tag, a), hn::Mul(a, b), a));
    SHMSIM_BY_VECTOR(reciprocal, hn::Div(hn::Set(tag, 1.0F), a));
    SHMSIM_BY_VECTOR(square_root, hn::Sqrt(a));
    SHMSIM_BY_ELEMENT(reciprocal_square_root, static_cast<float>(1 / std::sqrt(double{a})));
    SHMSIM_BY_ELEMENT(exp, std::exp(a));
    SHMSIM_BY_ELEMENT(exp_of_difference, std::exp(a - b));
    SHMSIM_BY_ELEMENT(ln, std::log(a));
    SHMSIM_BY_ELEMENT(log2, std::log2(a));
    SHMSIM_BY_ELEMENT(log10, std::log10(a));
    case ElementOp::add_product:
      return multiply_add(arithmetic, operands, second, result);
    case ElementOp::scale_and_add:
      return multiply_add(arithmetic, operands, result, second);
    default:
      return operands.by_vector([](auto, auto a, auto) HWY_ATTR { return a; });
  }
}
#undef SHMSIM_BY_ELEMENT
#undef SHMSIM_BY_VECTOR

}  // namespace shmsim::ascendc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "device/ascendc/numbers/host_target.h"

namespace shmsim::ascendc {

void apply_to_floats(const Arithmetic& arithmetic, float* result, const float* first,
                     const float* second, std::uint64_t count) {
  SHMSIM_FOR_THIS_HOST(apply_float_table)(arithmetic, result, first, second, count);
}

}  // namespace shmsim::ascendc
#endif
