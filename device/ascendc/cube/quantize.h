// What happens to results on their way out of L0C: scaling, ReLU and a change of type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/ascendc/numbers/convert.h"

namespace shmsim::ascendc {

// A scale is a word of 64 bits. Bits 0 to 31 are a float. With bit 36 set, an integer is first
// shifted right by one more than bits 32 to 35, and saturated to 16 bits. For results of a byte,
// bits 37 to 45 are a signed offset, and bit 46 makes the result signed.
struct Quantizer {
  enum class Scale : std::uint8_t {
    none,
    word,
    half,   // The word is a half.
    shift,  // Only its shift applies, whatever bit 36 says.
  };

  Conversion conversion;
  bool relu = false;
  Scale scale = Scale::none;
  std::uint64_t word_mask = ~std::uint64_t{0};  // The bits that this hardware has.

  // Element i takes `words[i * word_step]`. `from` may be changed.
  void operator()(std::byte* into, std::byte* from, std::uint64_t count, const std::uint64_t* words,
                  std::size_t word_step) const;
};

}  // namespace shmsim::ascendc
