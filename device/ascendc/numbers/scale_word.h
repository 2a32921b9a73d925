// The word of 64 bits in which the cube unit and the vector unit take a scale.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace shmsim {

// Bits 0 to 31 are a float. With bit 36 set, an integer is first shifted right by one more than
// bits 32 to 35, and saturated to 16 bits. For results of a byte, bits 37 to 45 are a signed
// offset, and bit 46 makes the result signed.
struct ScaleWord {
  // Bits that some units do not have.
  static constexpr std::uint64_t kLowMantissa = (1U << 13) - 1;
  static constexpr std::uint64_t kShift = std::uint64_t{0x1F} << 32;

  float scale() const { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }
  bool shifts() const { return (bits >> 36 & 1) != 0; }
  std::int32_t shifted(std::int32_t value) const {
    return std::clamp(value >> ((bits >> 32 & 15) + 1), INT16_MIN, INT16_MAX);
  }

  // Rounds a scaled value to 9 bits, adds the offset and saturates.
  std::byte to_byte(double scaled) const {
    const int offset = static_cast<std::int16_t>(bits >> 37 << 7) >> 7;
    const double bounded = std::isnan(scaled) ? 0 : std::clamp(scaled, -256.0, 255.0);
    const int sum = static_cast<int>(std::nearbyint(bounded)) + offset;
    const bool is_signed = (bits >> 46 & 1) != 0;
    return static_cast<std::byte>(is_signed ? std::clamp(sum, -128, 127) : std::clamp(sum, 0, 255));
  }

  std::uint64_t bits;
};

}  // namespace shmsim
