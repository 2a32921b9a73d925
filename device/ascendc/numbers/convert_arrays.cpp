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

HWY_INLINE std::uint16_t float_to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7FFFFFFF;
  // Adding 0.5 leaves a subnormal's rounded mantissa in the low bits.
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3F000000;
  const std::uint32_t normal = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  const std::uint32_t code = magnitude < 0x38800000 ? subnormal : std::min(normal, 0x7C00U);
  return static_cast<std::uint16_t>(magnitude > 0x7F800000 ? 0x7FFF : code | (bits >> 16 & 0x8000));
}

HWY_INLINE float saturated(float value, float lowest, float highest) {
  return value == value ? std::min(std::max(value, lowest), highest) : 0;
}

bool widen(ElementType type, float* into, const void* from, std::uint64_t count) {
  const auto plain = [](auto value) { return static_cast<float>(value); };
  switch (type) {
    case ElementType::float32:
      std::memcpy(into, from, count * sizeof(float));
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

template <typename Integer>
HWY_INLINE void narrow_to_integers(Rounding rounding, void* into, const float* from,
                                   std::uint64_t count) {
  constexpr auto kLowest = static_cast<float>(std::numeric_limits<Integer>::min());
  constexpr auto kHighest = static_cast<float>(std::numeric_limits<Integer>::max());
  const auto rounded_by = [&](auto round) {
    transform<Integer, float>(into, from, count, [round](float value) {
      const float whole = round(saturated(value, kLowest, kHighest));
      return whole >= kHighest ? std::numeric_limits<Integer>::max() : static_cast<Integer>(whole);
    });
  };
  if (rounding == Rounding::nearest_even) {
    rounded_by([](float value) { return __builtin_rintf(value); });
  } else if (rounding == Rounding::nearest_away) {
    rounded_by([](float value) { return __builtin_roundf(value); });
  } else {
    rounded_by([](float value) { return value; });
  }
}

bool narrow_to_integers(const Conversion& conversion, void* into, const float* from,
                        std::uint64_t count) {
  const Rounding rounding = conversion.rounding;
  if (conversion.overflow != Overflow::saturate ||
      (rounding > Rounding::nearest_away && rounding != Rounding::toward_zero)) {
    return false;
  }
  if (conversion.to == ElementType::int8) {
    narrow_to_integers<std::int8_t>(rounding, into, from, count);
  } else if (conversion.to == ElementType::int32 && conversion.from != ElementType::int32) {
    narrow_to_integers<std::int32_t>(rounding, into, from, count);
  } else {
    return false;
  }
  return true;
}

bool narrow(const Conversion& conversion, void* into, const float* from, std::uint64_t count) {
  if (!is_floating(conversion.to)) {
    return narrow_to_integers(conversion, into, from, count);
  }
  const bool exact = bits_of(conversion.from) < bits_of(conversion.to);
  if (!exact && conversion.rounding != Rounding::nearest_even) {
    return false;
  }
  const auto narrowed = [&]<typename Bits>(float largest, auto encode) {
    if (conversion.overflow == Overflow::saturate) {
      transform<Bits, float>(into, from, count, [=](float value) {
        return encode(saturated(value, -largest, largest));
      });
    } else {
      transform<Bits, float>(into, from, count, encode);
    }
    return true;
  };
  // An int32_t that `float` has already rounded is beyond the range of a half.
  if (conversion.to == ElementType::float16) {
    return narrowed.template operator()<std::uint16_t>(
        65504.0F, [](float value) { return float_to_half(value); });
  }
  if (conversion.to == ElementType::bfloat16 && conversion.from != ElementType::int32) {
    return narrowed.template operator()<std::uint16_t>(
        0x1.FEp127F, [](float value) { return float_to_bfloat16(value); });
  }
  return conversion.to == ElementType::float32 &&
         narrowed.template operator()<float>(0x1.FFFFFEp127F, [](float value) { return value; });
}

// Does nothing and returns false unless there is a short cut.
bool convert_through_float(const Conversion& conversion, std::byte* into, const std::byte* from,
                           std::uint64_t count) {
  if (conversion.to == ElementType::float32 && conversion.overflow == Overflow::wrap &&
      conversion.rounding == Rounding::nearest_even) {
    return widen(conversion.from, reinterpret_cast<float*>(into), from, count);
  }
  constexpr std::uint64_t kPiece = 512;
  float wide[kPiece];
  for (std::uint64_t done = 0; done < count; done += kPiece) {
    const std::uint64_t piece = std::min(kPiece, count - done);
    if (!widen(conversion.from, wide, from + done * bits_of(conversion.from) / 8, piece) ||
        !narrow(conversion, into + done * bits_of(conversion.to) / 8, wide, piece)) {
      return false;
    }
  }
  return true;
}

}  // namespace shmsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shmsim {

HWY_EXPORT(convert_through_float);

void convert(const Conversion& conversion, void* into, const void* from, std::uint64_t count) {
  auto* results = static_cast<std::byte*>(into);
  const auto* sources = static_cast<const std::byte*>(from);
  if (HWY_DYNAMIC_DISPATCH(convert_through_float)(conversion, results, sources, count)) {
    return;
  }
  for (std::uint64_t index = 0; index < count; ++index) {
    store_element(conversion.to, results, index,
                  conversion(load_element(conversion.from, sources, index)));
  }
}

}  // namespace shmsim
#endif
