#include "device/ascendc/numbers/convert.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "device/base/units.h"

namespace shmsim {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

using Real = long double;
constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

constexpr std::uint64_t low_bits(std::uint32_t count) {
  return count == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

// ---- Integers ----

Real integer_value(ElementType type, std::uint64_t bits) {
  const std::uint32_t unused = 64 - bits_of(type);
  return is_signed_integer(type)
             ? static_cast<Real>(static_cast<std::int64_t>(bits << unused) >> unused)
             : static_cast<Real>(bits << unused >> unused);
}

std::uint64_t integer_bits(ElementType type, Real value, Rounding rounding, Overflow overflow) {
  if (std::isnan(value)) {
    return 0;
  }
  const std::uint64_t all = low_bits(bits_of(type));
  value = round_to_integer(value, rounding);
  if (overflow != Overflow::wrap || std::isinf(value)) {
    const auto largest = static_cast<Real>(is_signed_integer(type) ? all >> 1 : all);
    value = std::clamp(value, is_signed_integer(type) ? -largest - 1 : 0, largest);
  } else if (std::fabs(value) >= 0x1p64L) {
    value = std::fmod(value, 0x1p64L);
  }
  const auto magnitude = static_cast<std::uint64_t>(std::fabs(value));
  return (value < 0 ? -magnitude : magnitude) & all;
}

// ---- Floats with a sign, an exponent and a mantissa ----

// The codes are without the sign. A type that lacks a special value names what stands in for it.
struct Format {
  int mantissa_bits;
  int bias;
  std::uint64_t largest;
  std::uint64_t infinity;
  std::uint64_t nan;
};

Format format_of(ElementType type) {
  switch (type) {
    case ElementType::float4_e2m1:
      return {1, 1, 7, 7, 0};
    case ElementType::float4_e1m2:
      return {2, 1, 7, 7, 0};
    case ElementType::float8_e4m3:
      return {3, 7, 0x7E, 0x7F, 0x7F};
    case ElementType::float8_e5m2:
      return {2, 15, 0x7B, 0x7C, 0x7F};
    case ElementType::float16:
      return {10, 15, 0x7BFF, 0x7C00, 0x7FFF};
    case ElementType::bfloat16:
      return {7, 127, 0x7F7F, 0x7F80, 0x7FFF};
    case ElementType::float32:
      return {23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FFFFFFF};
    default:
      return {52, 1023, 0x7FEFFFFFFFFFFFFF, 0x7FF0000000000000, 0x7FFFFFFFFFFFFFFF};
  }
}

Real float_value(ElementType type, std::uint64_t bits) {
  const Format format = format_of(type);
  const std::uint64_t code = bits & low_bits(bits_of(type) - 1);
  const Real sign = bits >> (bits_of(type) - 1) & 1 ? -1 : 1;
  if (code > format.largest) {
    return code == format.infinity && code != format.nan ? sign * kInfinity : kNan;
  }
  const int exponent = std::max(static_cast<int>(code >> format.mantissa_bits), 1);
  const std::uint64_t significand =
      code - (static_cast<std::uint64_t>(exponent - 1) << format.mantissa_bits);
  return sign *
         std::ldexp(static_cast<Real>(significand), exponent - format.bias - format.mantissa_bits);
}

bool rounds_inward(Real value, Rounding rounding) {
  return rounding == Rounding::toward_zero || rounding == Rounding::odd ||
         rounding == (value < 0 ? Rounding::up : Rounding::down);
}

// How many steps of 2^scale the magnitude comes to.
std::uint64_t steps_in(Real value, int scale, Rounding rounding) {
  return static_cast<std::uint64_t>(
      std::fabs(round_to_integer(std::ldexp(value, -scale), rounding)));
}

std::uint64_t float_bits(ElementType type, Real value, Rounding rounding, Overflow overflow) {
  const Format format = format_of(type);
  const bool saturate = overflow != Overflow::wrap;
  if (std::isnan(value)) {
    return overflow == Overflow::saturate ? 0 : format.nan;
  }
  const std::uint64_t sign = std::uint64_t{std::signbit(value)} << (bits_of(type) - 1);
  if (std::isinf(value)) {
    return sign | (saturate ? format.largest : format.infinity);
  }
  // A significand that rounds up to a power of two carries into the exponent by itself.
  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  const std::uint64_t code =
      (static_cast<std::uint64_t>(exponent + format.bias - 1) << format.mantissa_bits) +
      steps_in(value, exponent - format.mantissa_bits, rounding);
  if (code <= format.largest) {
    return sign | code;
  }
  const bool stays_finite = saturate || rounds_inward(value, rounding);
  return sign | (stays_finite ? format.largest : format.infinity);
}

// ---- A bare exponent ----

constexpr int kScaleBias = 127;
constexpr std::uint64_t kScaleNan = 0xFF;

Real scale_value(std::uint64_t bits) {
  return bits == kScaleNan ? kNan : std::ldexp(Real{1}, static_cast<int>(bits) - kScaleBias);
}

// The cards keep the exponent field of the source and drop the rest.
std::uint64_t scale_bits(Real value) {
  if (std::isnan(value)) {
    return kScaleNan;
  }
  return static_cast<std::uint64_t>(std::clamp(std::ilogb(value), -kScaleBias, kScaleBias) +
                                    kScaleBias);
}

// ---- hifloat8, which trades mantissa bits for exponent bits away from 1 ----

constexpr std::uint64_t kHifloatSign = 0x80;  // Alone, it is NaN.
constexpr std::uint64_t kHifloatInfinity = 0x6F;
constexpr int kHifloatZeroExponent = -23;  // Codes 1 to 7 are the powers of two above it.
constexpr int kHifloatLargestExponent = 15;

// By the width of the exponent field: the prefix that announces it, and the mantissa's width.
constexpr std::array<std::uint64_t, 5> kHifloatPrefix = {0x08, 0x10, 0x20, 0x40, 0x60};
constexpr std::array<int, 5> kHifloatMantissaBits = {3, 3, 3, 2, 1};

Real hifloat_value(std::uint64_t bits) {
  const std::uint64_t code = bits & ~kHifloatSign;
  const Real sign = bits & kHifloatSign ? -1 : 1;
  if (code == 0) {
    return bits == 0 ? 0 : kNan;
  }
  if (code == kHifloatInfinity) {
    return sign * kInfinity;
  }
  if (code < kHifloatPrefix[0]) {
    return std::ldexp(sign, static_cast<int>(code) + kHifloatZeroExponent);
  }
  const auto width =
      static_cast<int>(std::ranges::upper_bound(kHifloatPrefix, code) - kHifloatPrefix.begin() - 1);
  const int mantissa_bits = kHifloatMantissaBits[width];
  const auto field = static_cast<int>((code - kHifloatPrefix[width]) >> mantissa_bits);
  const int leading = (1 << width) / 2;  // The field's top bit is a sign, over an implied 1.
  const int exponent = field & leading ? -field : field + leading;
  const std::uint64_t significand = (code & low_bits(mantissa_bits)) + (1U << mantissa_bits);
  return sign * std::ldexp(static_cast<Real>(significand), exponent - mantissa_bits);
}

int hifloat_field_width(int exponent) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::abs(exponent))));
}

int hifloat_mantissa_bits(int exponent) {
  return std::abs(exponent) > kHifloatLargestExponent
             ? 0
             : kHifloatMantissaBits[hifloat_field_width(exponent)];
}

// The code of a magnitude that the type holds.
std::uint64_t hifloat_code(Real magnitude) {
  const int exponent = std::ilogb(magnitude);
  if (exponent < -kHifloatLargestExponent) {
    return static_cast<std::uint64_t>(exponent - kHifloatZeroExponent);
  }
  const int width = hifloat_field_width(exponent);
  const int mantissa_bits = kHifloatMantissaBits[width];
  const int field = exponent < 0 ? -exponent : exponent - (1 << width) / 2;
  const auto significand =
      static_cast<std::uint64_t>(std::ldexp(magnitude, mantissa_bits - exponent));
  return kHifloatPrefix[width] + (field << mantissa_bits) + (significand & low_bits(mantissa_bits));
}

std::uint64_t hifloat_bits(Real value, Rounding rounding, Overflow overflow) {
  if (std::isnan(value)) {
    return overflow == Overflow::saturate ? 0 : kHifloatSign;
  }
  const std::uint64_t sign = value < 0 ? kHifloatSign : 0;
  Real magnitude = std::fabs(value);
  if (std::isfinite(value)) {
    const int exponent = std::max(std::ilogb(value), kHifloatZeroExponent + 1);
    const int scale = exponent - hifloat_mantissa_bits(exponent);
    magnitude = std::ldexp(std::fabs(round_to_integer(std::ldexp(value, -scale), rounding)), scale);
  }
  if (magnitude > 1 << kHifloatLargestExponent) {
    return sign | (overflow == Overflow::wrap ? kHifloatInfinity : kHifloatInfinity - 1);
  }
  return magnitude == 0 ? 0 : sign | hifloat_code(magnitude);
}

// The directed rounding that the hybrid mode comes to for one float or half.
Rounding hybrid_rounding(ElementType from, std::uint64_t bits, Real value) {
  constexpr int kLargestNearestExponent = 3;
  if (!std::isnormal(value) || std::abs(std::ilogb(value)) <= kLargestNearestExponent) {
    return Rounding::nearest_away;
  }
  const bool is_half = from == ElementType::float16;
  const int threshold_bits = is_half ? 2 : 14;
  const std::uint64_t threshold = is_half ? (bits & 1) << 1 | 1 : bits & low_bits(threshold_bits);
  const int exponent = std::max(std::ilogb(value), kHifloatZeroExponent + 1);
  const int scale = exponent - hifloat_mantissa_bits(exponent) - threshold_bits;
  const std::uint64_t dropped =
      steps_in(value, scale, Rounding::toward_zero) & low_bits(threshold_bits);
  if (dropped < threshold || std::ilogb(value) < kHifloatZeroExponent) {
    return Rounding::toward_zero;
  }
  return value < 0 ? Rounding::down : Rounding::up;
}

}  // namespace

std::uint64_t Conversion::operator()(std::uint64_t bits) const {
  const Real value = value_of(from, bits);
  return round_to(to, value,
                  rounding == Rounding::hybrid ? hybrid_rounding(from, bits, value) : rounding,
                  overflow);
}

bool is_signed_integer(ElementType type) {
  using enum ElementType;
  return type == int4 || type == int8 || type == int16 || type == int32 || type == int64;
}

std::string_view name_of(ElementType type) { return spelling_of(type); }

Real round_to_integer(Real value, Rounding rounding) {
  switch (rounding) {
    case Rounding::nearest_even:
      return std::rint(value);
    case Rounding::nearest_away:
    case Rounding::hybrid:
      return std::round(value);
    case Rounding::down:
      return std::floor(value);
    case Rounding::up:
      return std::ceil(value);
    case Rounding::toward_zero:
      return std::trunc(value);
    case Rounding::odd:
      break;
  }
  return std::trunc(value) == value ? value : 2 * std::floor(value / 2) + 1;
}

Real value_of(ElementType type, std::uint64_t bits) {
  switch (type) {
    case ElementType::float32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case ElementType::float8_e8m0:
      return scale_value(bits & 0xFF);
    case ElementType::hifloat8:
      return hifloat_value(bits & 0xFF);
    default:
      return is_floating(type) ? float_value(type, bits) : integer_value(type, bits);
  }
}

std::uint64_t round_to(ElementType type, Real value, Rounding rounding, Overflow overflow) {
  switch (type) {
    case ElementType::float8_e8m0:
      return scale_bits(value);
    case ElementType::hifloat8:
      return hifloat_bits(value, rounding, overflow);
    default:
      return is_floating(type) ? float_bits(type, value, rounding, overflow)
                               : integer_bits(type, value, rounding, overflow);
  }
}

std::uint64_t load_element(ElementType type, const std::byte* array, std::uint64_t index) {
  if (bits_of(type) == 4) {
    return std::to_integer<std::uint64_t>(array[index / 2]) >> (index % 2 * 4) & 0xF;
  }
  const std::size_t bytes = bits_of(type) / 8;
  std::uint64_t bits = 0;
  std::memcpy(&bits, array + index * bytes, bytes);
  return bits;
}

void store_element(ElementType type, std::byte* array, std::uint64_t index, std::uint64_t bits) {
  if (bits_of(type) == 4) {
    const std::uint64_t shift = index % 2 * 4;
    std::byte& pair = array[index / 2];
    pair = (pair & ~(std::byte{0xF} << shift)) | static_cast<std::byte>(bits & 0xF) << shift;
    return;
  }
  const std::size_t bytes = bits_of(type) / 8;
  std::memcpy(array + index * bytes, &bits, bytes);
}

double decode_element(ElementType type, std::uint64_t bits) {
  return static_cast<double>(value_of(type, bits));
}

std::uint64_t encode_element(ElementType type, double value) {
  if (!is_floating(type)) {
    return round_to(type, value, Rounding::toward_zero);
  }
  return round_to(type, value,
                  type == ElementType::hifloat8 ? Rounding::nearest_away : Rounding::nearest_even);
}

}  // namespace shmsim

// Clang calls these to make a bfloat16_t, and libgcc has them only from version 13. The result goes
// in the low bits of the first floating-point register, where a float with those bits goes too.
extern "C" float __truncsfbf2(float value) {
  return std::bit_cast<float>(std::uint32_t{shmsim::float_to_bfloat16(value)});
}

extern "C" float __truncdfbf2(double value) {
  return std::bit_cast<float>(
      static_cast<std::uint32_t>(shmsim::round_to(shmsim::ElementType::bfloat16, value)));
}
