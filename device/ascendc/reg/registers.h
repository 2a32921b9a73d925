// What the register engines share.
#pragma once

#include <bit>
#include <cstring>

#include "device/ascendc/vector/unit.h"
#include "device/core/vector_function.h"
#include "shmsim/ascendc/reg/engine.h"

namespace shmsim::ascendc::reg {

inline std::byte* elements_of(const Register& reg) { return static_cast<std::byte*>(reg.data); }
inline bool is_scalar(const Register& reg) { return reg.bytes < kRepeatBytes; }
inline std::uint32_t lanes_in(const Register& reg) { return 8 * reg.bytes / bits_of(reg.type); }

inline std::uint64_t element(const Register& reg, std::uint32_t lane) {
  return load_element(reg.type, elements_of(reg), lane);
}
inline void assign(const Register& reg, const Row& row) {
  std::memcpy(reg.data, row.data(), reg.bytes);
}

inline LaneMask bits_in(const MaskReg& mask) { return std::bit_cast<LaneMask>(mask); }
inline MaskReg as_register(const LaneMask& bits) { return std::bit_cast<MaskReg>(bits); }

// Between a mask register and a bit for each of so many lanes.
LaneMask active_lanes(const MaskReg& mask, std::uint32_t lanes);
MaskReg mask_of(const LaneMask& active, std::uint32_t lanes);

// Where a lane of the two results comes from, counting through both sources.
inline std::uint32_t interleaved_from(bool undo, std::uint32_t lane, std::uint32_t lanes) {
  return undo ? lane % lanes * 2 + lane / lanes : lane % 2 * lanes + lane / 2;
}

// A scalar is no register, and is always ready.
inline const void* variable_of(const Register& reg) { return is_scalar(reg) ? nullptr : reg.data; }

// Charges an instruction to the running vector function, or else to the scalar unit.
template <typename Charge>
Core& begin_instruction(Charge charge) {
  Core& core = Core::current();
  if (RegisterPipeline* pipeline = register_pipeline_of(core)) {
    charge(*pipeline);
  } else {
    --core.registers().budget;
  }
  return core;
}

inline Core& begin_computing(RegisterPipeline::Registers results,
                             RegisterPipeline::Registers operands,
                             WorkKind kind = WorkKind::vector_simple) {
  return begin_instruction(
      [&](RegisterPipeline& pipeline) { pipeline.compute(kind, results, operands); });
}

}  // namespace shmsim::ascendc::reg
