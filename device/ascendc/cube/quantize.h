// What happens to results on their way out of L0C: scaling, ReLU and a change of type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/ascendc/numbers/convert.h"

namespace shmsim::ascendc {

struct Quantizer {
  enum class Scale : std::uint8_t {
    none,
    word,   // A ScaleWord.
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
