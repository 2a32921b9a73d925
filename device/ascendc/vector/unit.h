// The vector unit of one core: its registers, and the modes in which it computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "device/ascendc/core/control.h"
#include "device/ascendc/core/modes.h"
#include "device/ascendc/vector/elements.h"
#include "device/core/core.h"
#include "device/os/leftovers.h"

namespace shmsim::ascendc {

// A pair of 4-bit elements moves as one.
inline std::uint32_t bytes_of(ElementType type) { return std::max(bits_of(type) / 8, 1U); }

// `core.state<VectorUnit>()`. It belongs to the pipe: only effects touch it, unless the pipe has
// been waited for.
struct VectorUnit {
  VectorUnit() { outcomes.fill(kLeftovers); }

  std::uint64_t& operator[](VectorOutcome which) { return outcomes[raw(which)]; }

  LaneMask comparison{{kLeftovers, kLeftovers, kLeftovers, kLeftovers}};
  std::array<std::uint64_t, raw(VectorOutcome::squeezed_bytes) + 1> outcomes{};
  std::uint32_t last_squeezed_bytes = 0;
};

// The running core, or null if it has no vector unit and the call was meant for the other type.
inline Core* vector_core() {
  Core& core = Core::current();
  return core.has(Pipe::vector) ? &core : nullptr;
}

Rounding rounding_of(AscendC::RoundMode mode);
WorkKind work_of(ElementOp op);

// What SetDeqScale has set. Reports a call that needs it before then.
std::uint64_t dequantization_for(Core& core, const char* name);

// Adds the core's modes to a formula. Ends the run if the formula means nothing for the types.
// `saturates` is what a cast itself asks for.
Arithmetic arithmetic_of(Core& core, const Formula& formula, ElementType result, ElementType first,
                         ElementType second, std::optional<bool> saturates = std::nullopt);

}  // namespace shmsim::ascendc
