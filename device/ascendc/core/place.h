// Operands, once the running core has said which memory their position means.
#pragma once

#include <cstdint>

#include "device/machine/core.h"
#include "shmsim/ascendc/operand.h"

namespace shmsim::ascendc {

struct Place {
  Space space;
  std::uint64_t address;

  Place operator+(std::uint64_t bytes) const { return {space, address + bytes}; }
};

inline Place in_gm(GmAddress address) { return {Space::gm, raw(address)}; }
inline Place in_ub(LocalAddress address) { return {Space::ub, raw(address)}; }

// What the running kernel was compiled for.
inline abi::Arch arch_of(const Core& core) { return core.launch().kernel->arch; }

inline Space space_of(AscendC::Hardware hardware) {
  static_assert(raw(AscendC::Hardware::FIXBUF) == raw(Space::fixpipe));
  return Space{raw(hardware)};
}

inline Space space_of(const Core& core, AscendC::TPosition position) {
  return space_of(hardware_of(position, core.type() == CoreType::unified));
}

inline Place place_of(const Core& core, const Operand& operand) {
  return {space_of(core, operand.position), operand.address};
}

// Whether the core can reach the place. If not, the call was meant for the other core type.
inline bool reaches(const Core& core, Space space) { return space == Space::gm || core.has(space); }

[[noreturn]] void fail_misaligned(Core& core, const char* call, Place place, std::uint64_t unit);

// A card faults on a misaligned operand, so this ends the run.
inline void require_aligned(Core& core, const char* call, Place place,
                            std::uint64_t unit = kBlockBytes) {
  if (place.space != Space::gm && place.address % unit != 0) [[unlikely]] {
    fail_misaligned(core, call, place, unit);
  }
}

void report_buffer_overrun(Core& core, const char* call, const Operand& operand, std::uint64_t end);

// For a write that ends at `end`. Beyond a buffer of a TPipe it lands in the next one.
inline void check_within_buffer(Core& core, const char* call, const Operand& operand,
                                std::uint64_t end) {
  if (operand.buffer_end != 0 && end > operand.buffer_end) [[unlikely]] {
    report_buffer_overrun(core, call, operand, end);
  }
}

}  // namespace shmsim::ascendc
