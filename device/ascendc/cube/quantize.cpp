#include "device/ascendc/cube/quantize.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

namespace shmsim::ascendc {
namespace {

// A negative number, of any signed type, has the top bit of its last byte set.
void rectify(ElementType type, std::byte* elements, std::uint64_t count) {
  const std::uint64_t size = bits_of(type) / 8;
  for (std::uint64_t at = 0; type != ElementType::uint32 && at < count * size; at += size) {
    if ((elements[at + size - 1] & std::byte{0x80}) != std::byte{0}) {
      std::memset(elements + at, 0, size);
    }
  }
}

float shifted(std::int32_t value, std::uint64_t word) {
  return static_cast<float>(std::clamp(value >> ((word >> 32 & 15) + 1), INT16_MIN, INT16_MAX));
}

std::byte to_byte(float value, std::uint64_t word) {
  const int offset = static_cast<std::int16_t>(word >> 37 << 7) >> 7;
  const float bounded = value == value ? std::clamp(value, -256.0F, 255.0F) : 0;
  const int sum = static_cast<int>(std::nearbyint(bounded)) + offset;
  const bool is_signed = (word >> 46 & 1) != 0;
  return static_cast<std::byte>(is_signed ? std::clamp(sum, -128, 127) : std::clamp(sum, 0, 255));
}

float scaled(const Quantizer& how, const std::byte* elements, std::uint64_t index,
             std::uint64_t word) {
  const ElementType type = how.conversion.from;
  const std::uint64_t bits = load_element(type, elements, index);
  const auto integer = static_cast<std::int32_t>(bits);
  const float value = type == ElementType::int32     ? static_cast<float>(integer)
                      : type == ElementType::float32 ? std::bit_cast<float>(integer)
                                                     : static_cast<float>(value_of(type, bits));
  if (how.scale == Quantizer::Scale::half) {
    return value * static_cast<float>(value_of(ElementType::float16, word & 0xFFFF));
  }
  if (how.scale == Quantizer::Scale::shift) {
    return shifted(integer, word);
  }
  const bool shifts = type == ElementType::int32 && (word >> 36 & 1) != 0;
  return (shifts ? shifted(integer, word) : value) *
         std::bit_cast<float>(static_cast<std::uint32_t>(word));
}

}  // namespace

void Quantizer::operator()(std::byte* into, std::byte* from, std::uint64_t count,
                           const std::uint64_t* words, std::size_t word_step) const {
  if (relu) {
    rectify(conversion.from, from, count);
  }
  if (scale == Scale::none && conversion.to == conversion.from) {
    std::memcpy(into, from, count * bits_of(conversion.to) / 8);
    return;
  }
  if (scale == Scale::none) {
    convert(conversion, into, from, count);
    return;
  }
  const bool to_bytes = conversion.to == ElementType::int8 || conversion.to == ElementType::uint8;
  static std::vector<float> values;
  values.resize(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t word = words[index * word_step] & word_mask;
    values[index] = scaled(*this, from, index, word);
    if (to_bytes) {
      into[index] = to_byte(values[index], word);
    }
  }
  if (!to_bytes) {
    convert({conversion.to, ElementType::float32, conversion.rounding, conversion.overflow}, into,
            values.data(), count);
  }
}

}  // namespace shmsim::ascendc
