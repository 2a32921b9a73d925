#include "device/ascendc/cube/quantize.h"

#include <bit>
#include <cstring>
#include <span>
#include <vector>

#include "device/ascendc/numbers/scale_word.h"

namespace shmsim::ascendc {
namespace {

// A negative number, of any signed type, has the top bit of its last byte set. So may a float's
// NaN, which stays.
void rectify(ElementType type, std::byte* elements, std::uint64_t count) {
  if (type == ElementType::float32) {
    for (float& value : std::span(reinterpret_cast<float*>(elements), count)) {
      value = value <= 0 ? 0 : value;
    }
    return;
  }
  const std::uint64_t size = bits_of(type) / 8;
  for (std::uint64_t at = 0; type != ElementType::uint32 && at < count * size; at += size) {
    if ((elements[at + size - 1] & std::byte{0x80}) != std::byte{0}) {
      std::memset(elements + at, 0, size);
    }
  }
}

float scaled(const Quantizer& how, const std::byte* elements, std::uint64_t index, ScaleWord word) {
  const ElementType type = how.conversion.from;
  const std::uint64_t bits = load_element(type, elements, index);
  const auto integer = static_cast<std::int32_t>(bits);
  const float value = type == ElementType::int32     ? static_cast<float>(integer)
                      : type == ElementType::float32 ? std::bit_cast<float>(integer)
                                                     : static_cast<float>(value_of(type, bits));
  if (how.scale == Quantizer::Scale::half) {
    return value * static_cast<float>(value_of(ElementType::float16, word.bits & 0xFFFF));
  }
  if (how.scale == Quantizer::Scale::shift) {
    return static_cast<float>(word.shifted(integer));
  }
  const bool shifts = type == ElementType::int32 && word.shifts();
  return (shifts ? static_cast<float>(word.shifted(integer)) : value) * word.scale();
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
  thread_local std::vector<float> values;
  values.resize(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    const ScaleWord word{words[index * word_step] & word_mask};
    values[index] = scaled(*this, from, index, word);
    if (to_bytes) {
      into[index] = word.to_byte(values[index]);
    }
  }
  if (!to_bytes) {
    convert({conversion.to, ElementType::float32, conversion.rounding, conversion.overflow}, into,
            values.data(), count);
  }
}

}  // namespace shmsim::ascendc
