// Exact conversions between all element types. An element travels as its bits, in the low end of a
// word. Every value of every type is a `long double`, so a conversion rounds exactly once.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shmsim/numbers.h"

namespace shmsim {

enum class Rounding : std::uint8_t {
  nearest_even,
  nearest_away,
  down,
  up,
  toward_zero,
  odd,
  // For hifloat8: away from 1, the source's own low bits are the threshold for rounding up.
  hybrid,
};

enum class Overflow : std::uint8_t {
  // Integers keep their low bits. Floats become infinite, or NaN in a type without infinities.
  wrap,
  // The largest finite value stands for anything beyond it, and 0 for NaN.
  saturate,
  // The same, but a float that is NaN stays so.
  saturate_keeping_nan,
};

std::string_view name_of(ElementType type);  // As kernels spell it.

bool is_signed_integer(ElementType type);

long double value_of(ElementType type, std::uint64_t bits);
std::uint64_t round_to(ElementType type, long double value,
                       Rounding rounding = Rounding::nearest_even,
                       Overflow overflow = Overflow::wrap);
long double round_to_integer(long double value, Rounding rounding);

// The element at an index of a packed array.
std::uint64_t load_element(ElementType type, const std::byte* array, std::uint64_t index);
void store_element(ElementType type, std::byte* array, std::uint64_t index, std::uint64_t bits);

struct Conversion {
  ElementType to;
  ElementType from;
  Rounding rounding = Rounding::nearest_even;
  Overflow overflow = Overflow::wrap;

  std::uint64_t operator()(std::uint64_t bits) const;
};

// Converts a packed array into another. The usual pairs run on the host's vector unit.
void convert(const Conversion& conversion, void* into, const void* from, std::uint64_t count);

inline float bfloat16_to_float(std::uint16_t bits) {
  return std::bit_cast<float>(std::uint32_t{bits} << 16);
}

// To the nearest, ties to even.
inline std::uint16_t float_to_bfloat16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t rounded = bits + 0x7FFF + (bits >> 16 & 1);
  return static_cast<std::uint16_t>(value == value ? rounded >> 16 : 0x7FFF);
}

}  // namespace shmsim
