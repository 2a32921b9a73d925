// Infinities, NaN and signed zeros, for tests from the vendor's tables of boundary values.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace shmsim::test {

inline constexpr float kInf = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kLargestFloat = std::numeric_limits<float>::max();
inline constexpr float kLargestBfloat16 = 0x1.FEp127F;

inline bool is_same_number(double found, double expected) {
  return std::isnan(expected) ? std::isnan(found)
                              : found == expected && std::signbit(found) == std::signbit(expected);
}

// What saturation makes of a result of the INF/NaN mode. An infinite limit leaves it.
inline float limited(float value, float limit) {
  return limit == kInf ? value : std::isnan(value) ? 0 : std::clamp(value, -limit, limit);
}

}  // namespace shmsim::test
