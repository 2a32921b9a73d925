// The CTRL register of a core: modes that later operations take with them as they are issued.
#pragma once

#include <cstdint>
#include <optional>

#include "device/ascendc/core/atomic.h"
#include "device/ascendc/core/inheritance.h"
#include "device/ascendc/numbers/convert.h"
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

  // That of the running core, as its launch leaves it: the host has chosen the mode of floats.
  Control();
  ~Control();

  bool test(ControlBit bit) const { return field(raw(bit), 1) != 0; }
  std::uint64_t field(unsigned first, unsigned width) const { return bits >> first & ones(width); }
  void set_field(unsigned first, unsigned width, std::uint64_t value);

  // What SetAtomicAdd and its kin have asked of copies into GM, for a call that makes one.
  Atomic atomic(const char* call) const;

  std::uint64_t bits = kDefault;

 private:
  static std::uint64_t ones(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }

  enum class AtomicBits : std::uint8_t {};  // 0 while it is off.
  Inheritance<AtomicBits> inheritance_;
};

// Whether narrow floats saturate, so that infinity becomes the largest value and NaN becomes 0.
// Otherwise they follow the INF/NaN mode, which is that of IEEE 754. `float` always does.
bool floats_saturate(Core& core);

// What becomes of a result that its type cannot hold, in the core's present modes.
Overflow overflow_in_arithmetic(Core& core, ElementType type);
// Some casts ask to saturate or not. That counts only once the kernel has cleared bit 60.
Overflow overflow_in_cast(Core& core, ElementType to, std::optional<bool> asked = std::nullopt);

}  // namespace shmsim::ascendc
