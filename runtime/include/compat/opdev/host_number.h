// The 16-bit numbers of the vendor's operator library, with which host code makes and checks data.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "shmsim/numbers.h"

namespace shmsim {

template <ElementType kType>
struct HostNumber {
  HostNumber() = default;
  template <typename Value, typename = decltype(static_cast<double>(std::declval<Value>()))>
  HostNumber(const Value& number)
      : val(static_cast<uint16_t>(encode_element(kType, static_cast<double>(number)))) {}

  // Reference products do this for every term, so normal numbers are widened in place.
  operator float() const {
    const uint32_t exponent = val >> 10 & 31;
    if (kType == ElementType::float16 && (exponent == 0 || exponent == 31)) {
      return static_cast<float>(decode_element(kType, val));
    }
    const uint32_t bits = kType == ElementType::float16
                              ? (val & 0x8000U) << 16 | (((val & 0x7FFFU) << 13) + (112U << 23))
                              : uint32_t{val} << 16;
    float number;
    __builtin_memcpy(&number, &bits, sizeof number);
    return number;
  }
  float toFloat() const { return *this; }

// Two numbers of this type give a rounded one; any other pair works as floats.
#define SHMSIM_HOST_NUMBER_OPERATOR(symbol, assigning)                                  \
  template <typename Same, std::enable_if_t<std::is_same_v<Same, HostNumber>, int> = 0> \
  HostNumber operator symbol(Same other) const {                                        \
    return toFloat() symbol other.toFloat();                                            \
  }                                                                                     \
  HostNumber& operator assigning(HostNumber other) { return *this = *this symbol other; }
  SHMSIM_HOST_NUMBER_OPERATOR(+, +=)
  SHMSIM_HOST_NUMBER_OPERATOR(-, -=)
  SHMSIM_HOST_NUMBER_OPERATOR(*, *=)
  SHMSIM_HOST_NUMBER_OPERATOR(/, /=)
#undef SHMSIM_HOST_NUMBER_OPERATOR

  union {  // The bits, which the two types call by different names.
    uint16_t val;
    uint16_t value;
  };
};

}  // namespace shmsim
