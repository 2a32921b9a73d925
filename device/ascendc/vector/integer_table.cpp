// The operations on integers. Results wrap round.
#include <algorithm>
#include <type_traits>

#include "device/ascendc/vector/elements.h"
#include "device/os/leftovers.h"

namespace shmsim::ascendc {
namespace {

template <typename T>
struct Wrapping {
  using Bits = std::make_unsigned_t<T>;
  static constexpr Bits kWidth = 8 * sizeof(T);

  static bool is_negative(T value) {
    return std::is_signed_v<T> && static_cast<Bits>(value) >> (kWidth - 1);
  }
  static Bits absolute(T value) { return is_negative(value) ? -static_cast<Bits>(value) : value; }
  // A negative count has no documented result.
  static Bits shift_left(Bits value, Bits count) {
    return count < kWidth ? value << count : beyond_width(count, 0);
  }
  static Bits shift_right(T value, Bits count) {
    return count < kWidth ? value >> count : beyond_width(count, -Bits{is_negative(value)});
  }
  static Bits beyond_width(Bits count, Bits result) {
    return count >> (kWidth - 1) != 0 ? static_cast<Bits>(kLeftovers) : result;
  }
  static Bits last_dropped(T value, Bits count) {
    return count == 0 ? 0 : shift_right(value, count - 1) & 1;
  }
  // A division by 0 has no documented result; here it is all ones.
  static Bits quotient(T dividend, T divisor) {
    if (divisor == 0) {
      return ~Bits{0};
    }
    const Bits magnitude = absolute(dividend) / absolute(divisor);
    return is_negative(dividend) == is_negative(divisor) ? magnitude : -magnitude;
  }
};

}  // namespace

template <typename T>
void apply_to_integers(ElementOp op, T* result, const T* first, const T* second,
                       std::uint64_t count) {
  using W = Wrapping<T>;
  using Bits = typename W::Bits;
  const auto each = [&](auto compute) {
    for (std::uint64_t index = 0; index < count; ++index) {
      result[index] = static_cast<T>(compute(first[index], second[index], result[index]));
    }
  };
  switch (op) {
    case ElementOp::add:
      return each([](Bits a, Bits b, T) { return a + b; });
    case ElementOp::subtract:
      return each([](Bits a, Bits b, T) { return a - b; });
    case ElementOp::multiply:
    case ElementOp::low_product:
      return each([](Bits a, Bits b, T) { return a * b; });
    case ElementOp::high_product:
      return each([](Bits a, Bits b, T) { return W::shift_right(a * b, 32); });
    case ElementOp::divide:
      return each([](T a, T b, T) { return W::quotient(a, b); });
    case ElementOp::maximum:
      return each([](T a, T b, T) { return std::max(a, b); });
    case ElementOp::minimum:
      return each([](T a, T b, T) { return std::min(a, b); });
    case ElementOp::absolute:
      return each([](T a, T, T) { return W::absolute(a); });
    case ElementOp::absolute_difference:
      return each([](Bits a, Bits b, T) { return W::absolute(static_cast<T>(a - b)); });
    case ElementOp::negate:
      return each([](Bits a, T, T) { return -a; });
    case ElementOp::add_product:
      return each([](Bits a, Bits b, Bits d) { return a * b + d; });
    case ElementOp::scale_and_add:
      return each([](Bits a, Bits b, Bits d) { return a * d + b; });
    case ElementOp::shift_left:
      return each([](T a, T b, T) { return W::shift_left(a, b); });
    case ElementOp::shift_right:
      return each([](T a, T b, T) { return W::shift_right(a, b); });
    case ElementOp::shift_right_rounded:
      return each([](T a, T b, T) { return W::shift_right(a, b) + W::last_dropped(a, b); });
    default:
      return each([](T a, T, T) { return a; });
  }
}

template void apply_to_integers(ElementOp, std::int32_t*, const std::int32_t*, const std::int32_t*,
                                std::uint64_t);
template void apply_to_integers(ElementOp, std::int64_t*, const std::int64_t*, const std::int64_t*,
                                std::uint64_t);
template void apply_to_integers(ElementOp, std::uint64_t*, const std::uint64_t*,
                                const std::uint64_t*, std::uint64_t);

}  // namespace shmsim::ascendc
