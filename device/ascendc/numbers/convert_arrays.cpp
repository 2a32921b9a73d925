// Conversions of whole arrays. The pairs that kernels use in bulk take a short cut through `float`
// on the host's vector unit, wherever that gives the same bits as the exact way.
#include <algorithm>
#include <cstring>
#include <limits>

#include "device/ascendc/numbers/convert.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/ascendc/numbers/convert_arrays.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shmsim::HWY_NAMESPACE {

// The compiler vectorises these loops for each target; the arrays need no alignment.
template <typename To, typename From, typename Change>
HWY_INLINE void transform(void* into, const void* from, std::uint64_t count, Change change) {
  for (std::uint64_t index = 0; index < count; ++index) {
    From source;
    std::memcpy(&source, static_cast<const std::byte*>(from) + index * sizeof(From), sizeof(From));
    const To result = change(source);
    std::memcpy(static_cast<std::byte*>(into) + index * sizeof(To), &result, sizeof(To));
  }
}

HWY_INLINE float half_to_float(std::uint16_t bits) {
  const std::uint32_t shifted = (bits & 0x7FFFU) << 13;
  const std::uint32_t normal = shifted + (shifted >= 0x0F800000 ? 0x70000000 : 0x38000000);
  const float subnormal = static_cast<float>(bits & 0x3FF) * 0x1p-24F;
  const std::uint32_t magnitude =
      shifted < 0x00800000 ? std::bit_cast<std::uint32_t>(subnormal) : normal;
  return std::bit_cast<float>(magnitude | (bits & 0x8000U) << 16);
}

template <Rounding kRounding>
HWY_INLINE float rounded(float value) {
  if constexpr (kRounding == Rounding::nearest_even) {
    return __builtin_rintf(value);
  } else if constexpr (kRounding == Rounding::nearest_away) {
    return __builtin_roundf(value);
  } else if constexpr (kRounding == Rounding::down) {
    return __builtin_floorf(value);
  } else {
    return kRounding == Rounding::up ? __builtin_ceilf(value) : value;
  }
}

// Drops low bits of a magnitude, rounding to the nearest.
template <Rounding kRounding>
HWY_INLINE std::uint32_t shortened(std::uint32_t bits, int dropped) {
  const std::uint32_t ties_go_up = kRounding == Rounding::nearest_away ? 1 : bits >> dropped & 1;
  return (bits + (1U << (dropped - 1)) - 1 + ties_go_up) >> dropped;
}

template <Rounding kRounding>
HWY_INLINE std::uint16_t float_to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7FFFFFFF;
  const auto small = std::bit_cast<float>(std::min(magnitude, 0x38800000U));
  const auto subnormal = static_cast<std::int32_t>(rounded<kRounding>(small * 0x1p24F));
  const std::uint32_t normal = std::min(shortened<kRounding>(magnitude - 0x38000000, 13), 0x7C00U);
  const std::uint32_t code = magnitude < 0x38800000 ? subnormal : normal;
  return static_cast<std::uint16_t>(value == value ? code | (bits >> 16 & 0x8000) : 0x7FFF);
}

template <Rounding kRounding>
HWY_INLINE std::uint16_t float_to_brain(float value) {
  const std::uint32_t code = shortened<kRounding>(std::bit_cast<std::uint32_t>(value), 16);
  return static_cast<std::uint16_t>(value == value ? code : 0x7FFF);
}

HWY_INLINE float saturated(float value, float lowest, float highest) {
  return value == value ? std::min(std::max(value, lowest), highest) : 0;
}

bool widen(ElementType type, void* into, const void* from, std::uint64_t count) {
  const auto plain = [](auto value) { return static_cast<float>(value); };
  switch (type) {
    case ElementType::float32:
      std::memmove(into, from, count * sizeof(float));
      return true;
    case ElementType::float16:
      transform<float, std::uint16_t>(into, from, count,
                                      [](std::uint16_t bits) { return half_to_float(bits); });
      return true;
    case ElementType::bfloat16:
      transform<float, std::uint16_t>(into, from, count,
                                      [](std::uint16_t bits) { return bfloat16_to_float(bits); });
      return true;
    case ElementType::int8:
      transform<float, std::int8_t>(into, from, count, plain);
      return true;
    case ElementType::uint8:
      transform<float, std::uint8_t>(into, from, count, plain);
      return true;
    case ElementType::int16:
      transform<float, std::int16_t>(into, from, count, plain);
      return true;
    case ElementType::int32:
      transform<float, std::int32_t>(into, from, count, plain);
      return true;
    default:
      return false;
  }
}

template <typename Integer, Rounding kRounding>
void to_integers(void* into, const float* from, std::uint64_t count) {
  using Limits = std::numeric_limits<Integer>;
  transform<Integer, float>(into, from, count, [](float value) {
    constexpr auto kHighest = static_cast<float>(Limits::max());
    const float whole = rounded<kRounding>(saturated(value, Limits::min(), kHighest));
    return whole >= kHighest ? Limits::max() : static_cast<Integer>(whole);
  });
}

template <std::uint16_t (*kEncode)(float)>
void to_short_floats(void* into, const float* from, std::uint64_t count) {
  transform<std::uint16_t, float>(into, from, count, [](float value) { return kEncode(value); });
}

void to_floats(void* into, const float* from, std::uint64_t count) {
  std::memcpy(into, from, count * sizeof(float));
}

using Narrow = void (*)(void*, const float*, std::uint64_t);

template <typename Integer>
Narrow integer_narrowing(Rounding rounding) {
  using enum Rounding;
  constexpr Narrow kByRounding[] = {to_integers<Integer, nearest_even>,
                                    to_integers<Integer, nearest_away>, to_integers<Integer, down>,
                                    to_integers<Integer, up>, to_integers<Integer, toward_zero>};
  return rounding <= toward_zero ? kByRounding[static_cast<int>(rounding)] : nullptr;
}

// Null where the way through `float` is missing, or would round twice.
Narrow narrowing(const Conversion& conversion) {
  using enum Rounding;
  const bool exact = bits_of(conversion.from) < bits_of(conversion.to);
  const bool even = exact || conversion.rounding == nearest_even;
  const bool away = conversion.rounding == nearest_away;
  if (conversion.from == ElementType::int32) {
    return conversion.to == ElementType::float32 && even ? to_floats : nullptr;
  }
  const bool saturates = conversion.overflow != Overflow::wrap;
  switch (conversion.to) {
    case ElementType::int8:
      return saturates ? integer_narrowing<std::int8_t>(conversion.rounding) : nullptr;
    case ElementType::int32:
      return saturates ? integer_narrowing<std::int32_t>(conversion.rounding) : nullptr;
    case ElementType::float16:
      return even   ? to_short_floats<float_to_half<nearest_even>>
             : away ? to_short_floats<float_to_half<nearest_away>>
                    : nullptr;
    case ElementType::bfloat16:
      return even   ? to_short_floats<float_to_brain<nearest_even>>
             : away ? to_short_floats<float_to_brain<nearest_away>>
                    : nullptr;
    case ElementType::float32:
      return saturates ? nullptr : to_floats;
    default:
      return nullptr;
  }
}

void saturate(float* values, std::uint64_t count, float largest, bool keeps_nan) {
  for (std::uint64_t index = 0; index < count; ++index) {
    const float value = values[index];
    values[index] = keeps_nan && value != value ? value : saturated(value, -largest, largest);
  }
}

// Does nothing and returns false unless there is a short cut.
bool convert_through_float(const Conversion& conversion, std::byte* into, const std::byte* from,
                           std::uint64_t count) {
  const Narrow narrow = narrowing(conversion);
  if (narrow == nullptr) {
    return false;
  }
  if (narrow == to_floats) {
    return widen(conversion.from, into, from, count);
  }
  constexpr std::uint64_t kPiece = 512;
  float wide[kPiece];
  for (std::uint64_t done = 0; done < count; done += kPiece) {
    const std::uint64_t piece = std::min(kPiece, count - done);
    if (!widen(conversion.from, wide, from + done * bits_of(conversion.from) / 8, piece)) {
      return false;
    }
    if (is_floating(conversion.to) && conversion.overflow != Overflow::wrap) {
      saturate(wide, piece, conversion.to == ElementType::float16 ? 65504.0F : 0x1.FEp127F,
               conversion.overflow == Overflow::saturate_keeping_nan);
    }
    narrow(into + done * bits_of(conversion.to) / 8, wide, piece);
  }
  return true;
}

}  // namespace shmsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "device/ascendc/numbers/host_target.h"

namespace shmsim {

namespace {

template <typename From>
std::int64_t integer_at(const std::byte* array, std::uint64_t index) {
  From value;
  std::memcpy(&value, array + index * sizeof(From), sizeof(From));
  return value;
}

template <typename To, typename From>
void convert_integers(bool saturates, std::byte* into, const std::byte* from, std::uint64_t count) {
  using Limits = std::numeric_limits<To>;
  const std::int64_t highest = std::min<std::uint64_t>(Limits::max(), INT64_MAX);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::int64_t value = integer_at<From>(from, index);
    const auto result = static_cast<To>(
        saturates ? std::clamp<std::int64_t>(value, Limits::min(), highest) : value);
    std::memcpy(into + index * sizeof(To), &result, sizeof(To));
  }
}

// Integers compute as int64_t, so the ways there and back are quick.
bool convert_integers(const Conversion& conversion, std::byte* into, const std::byte* from,
                      std::uint64_t count) {
  const auto with = [&]<typename T>(T) {
    if (conversion.to == element_type_of<T> && conversion.from == ElementType::int64) {
      convert_integers<T, std::int64_t>(conversion.overflow != Overflow::wrap, into, from, count);
    } else if (conversion.from == element_type_of<T> && conversion.to == ElementType::int64) {
      convert_integers<std::int64_t, T>(false, into, from, count);
    } else {
      return false;
    }
    return true;
  };
  return with(std::int32_t{}) || with(std::uint32_t{}) || with(std::int16_t{}) ||
         with(std::uint16_t{}) || with(std::int8_t{}) || with(std::uint8_t{}) ||
         with(std::int64_t{});
}

}  // namespace

void convert(const Conversion& conversion, void* into, const void* from, std::uint64_t count) {
  auto* results = static_cast<std::byte*>(into);
  const auto* sources = static_cast<const std::byte*>(from);
  if (SHMSIM_FOR_THIS_HOST(convert_through_float)(conversion, results, sources, count) ||
      convert_integers(conversion, results, sources, count)) {
    return;
  }
  for (std::uint64_t index = 0; index < count; ++index) {
    store_element(conversion.to, results, index,
                  conversion(load_element(conversion.from, sources, index)));
  }
}

}  // namespace shmsim
#endif
