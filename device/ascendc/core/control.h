// The CTRL register of a core: modes that later operations take with them as they are issued.
#pragma once

#include <cstdint>

#include "device/ascendc/core/atomic.h"
#include "shmsim/ascendc/control.h"

namespace shmsim::ascendc {

// Single bits, by their position.
enum class ControlBit : std::uint8_t {
  fp8_is_hifloat8 = 45,
  hf32 = 46,
  hf32_ties_toward_zero = 47,
  float_keeps_infinity = 48,
  fp8_keeps_nan = 50,
  integer_saturates = 53,
  cast_truncates = 59,
  saturation_is_global = 60,
};

// `core.state<Control>()`.
struct Control {
  static constexpr std::uint64_t kDefault = std::uint64_t{1} << 60;

  bool test(ControlBit bit) const { return field(raw(bit), 1) != 0; }
  std::uint64_t field(unsigned first, unsigned width) const { return bits >> first & ones(width); }
  void set_field(unsigned first, unsigned width, std::uint64_t value) {
    bits = (bits & ~(ones(width) << first)) | (value & ones(width)) << first;
  }

  // What SetAtomicAdd and its kin have asked of copies into GM.
  Atomic atomic() const;

  std::uint64_t bits = kDefault;
  // Until a program says whether floats saturate, casts do and arithmetic does not.
  bool float_mode_chosen = false;

 private:
  static std::uint64_t ones(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }
};

}  // namespace shmsim::ascendc
