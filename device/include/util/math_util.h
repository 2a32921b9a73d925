// Rounding, for tiling code. A unit of 0 leaves a quotient's value as it is, and aligns to 0.
#pragma once

#include <type_traits>

namespace Ops::Base {

template <typename T>
constexpr T FloorDiv(T value, std::common_type_t<T> unit) {
  return unit == 0 ? value : value / unit;
}
template <typename T>
constexpr T CeilDiv(T value, std::common_type_t<T> unit) {
  return unit == 0 ? value
                   : value / unit + (value % unit != 0 && (value > 0) == (unit > 0) ? 1 : 0);
}
template <typename T>
constexpr T FloorAlign(T value, std::common_type_t<T> unit) {
  return FloorDiv(value, unit) * unit;
}
template <typename T>
constexpr T CeilAlign(T value, std::common_type_t<T> unit) {
  return CeilDiv(value, unit) * unit;
}

}  // namespace Ops::Base
