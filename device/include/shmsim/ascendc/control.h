// Modes of a core that outlast a call: atomic copies and saturation. They are bits of its CTRL
// register.
#pragma once

#include "shmsim/ascendc/atomic.h"
#include "shmsim/ascendc/chip_table/control.h"

namespace shmsim::ascendc {

__aicore__ void init_soc_state();
__aicore__ void set_control_bits(uint32_t first, uint32_t last, uint64_t value);
__aicore__ uint64_t control_bits(uint32_t first, uint32_t last);
__aicore__ void reset_control_bits(uint32_t first, uint32_t last);
__aicore__ void set_atomic_kind(AtomicKind kind);
__aicore__ void set_atomic_type(ElementType type);

template <typename T>
__aicore__ inline void set_atomic(AtomicKind kind) {
  set_atomic_type(element_type_of<T>);
  set_atomic_kind(kind);
}

template <const chip_table::Instruction& kCall, int8_t kFirst, int8_t kLast>
__aicore__ inline void require_control_bits() {
  static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64, "CTRL has the bits 0 to 63");
  constexpr uint64_t kBits = ~uint64_t{0} >> (63 - kLast) & ~uint64_t{0} << kFirst;
  chip_table::require_when_run<kCall>();
  if constexpr ((kBits & ~chip_table::kCtrlBitsOf3510) != 0) {
    SHMSIM_REQUIRE_WHEN_RUN(ReservedCtrlBits);
  } else if constexpr (kBits != chip_table::kCtrlBitsOfAll) {
    SHMSIM_REQUIRE_WHEN_RUN(FurtherCtrlBits);
  }
}

}  // namespace shmsim::ascendc

#define SHMSIM_ATOMIC_SETTER(name, call) \
  __aicore__ inline void set_atomic_##name() { shmsim::ascendc::call; }
SHMSIM_ATOMIC_SETTER(none, set_atomic_kind(shmsim::ascendc::AtomicKind::none))
SHMSIM_ATOMIC_SETTER(add, set_atomic_kind(shmsim::ascendc::AtomicKind::add))
SHMSIM_ATOMIC_SETTER(max, set_atomic_kind(shmsim::ascendc::AtomicKind::max))
SHMSIM_ATOMIC_SETTER(min, set_atomic_kind(shmsim::ascendc::AtomicKind::min))
SHMSIM_ATOMIC_SETTER(f32, set_atomic_type(shmsim::ElementType::float32))
SHMSIM_ATOMIC_SETTER(f16, set_atomic_type(shmsim::ElementType::float16))
SHMSIM_ATOMIC_SETTER(bf16, set_atomic_type(shmsim::ElementType::bfloat16))
SHMSIM_ATOMIC_SETTER(s32, set_atomic_type(shmsim::ElementType::int32))
SHMSIM_ATOMIC_SETTER(s16, set_atomic_type(shmsim::ElementType::int16))
SHMSIM_ATOMIC_SETTER(s8, set_atomic_type(shmsim::ElementType::int8))
#undef SHMSIM_ATOMIC_SETTER

namespace AscendC {

__aicore__ inline void InitSocState() { shmsim::ascendc::init_soc_state(); }

template <typename T>
__aicore__ inline void SetAtomicType() {
  shmsim::ascendc::set_atomic_type(shmsim::element_type_of<T>);
}
template <typename T>
__aicore__ inline void SetAtomicAdd() {
  shmsim::ascendc::set_atomic<T>(shmsim::ascendc::AtomicKind::add);
}
template <typename T>
__aicore__ inline void SetAtomicMax() {
  shmsim::ascendc::set_atomic<T>(shmsim::ascendc::AtomicKind::max);
}
template <typename T>
__aicore__ inline void SetAtomicMin() {
  shmsim::ascendc::set_atomic<T>(shmsim::ascendc::AtomicKind::min);
}
__aicore__ inline void DisableDmaAtomic() { set_atomic_none(); }
__aicore__ inline void SetAtomicNone() { set_atomic_none(); }

template <int8_t first, int8_t last>
__aicore__ inline void SetCtrlSpr(int64_t value) {
  shmsim::ascendc::require_control_bits<shmsim::chip_table::SetCtrlSpr, first, last>();
  shmsim::ascendc::set_control_bits(first, last, value);
}
template <int8_t first, int8_t last>
__aicore__ inline int64_t GetCtrlSpr() {
  shmsim::ascendc::require_control_bits<shmsim::chip_table::GetCtrlSpr, first, last>();
  return shmsim::ascendc::control_bits(first, last);
}
template <int8_t first, int8_t last>
__aicore__ inline void ResetCtrlSpr() {
  shmsim::ascendc::require_control_bits<shmsim::chip_table::ResetCtrlSpr, first, last>();
  shmsim::ascendc::reset_control_bits(first, last);
}

// The values are the bits of CTRL that turn each kind of saturation off.
enum class SaturationMode : uint8_t { FLOAT = 48, CAST = 59 };

template <SaturationMode mode>
__aicore__ inline void SetSaturationFlag(bool saturate) {
  SHMSIM_REQUIRE_WHEN_RUN(SetSaturationFlag);
  constexpr auto kBit = static_cast<uint32_t>(mode);
  shmsim::ascendc::set_control_bits(kBit, kBit, saturate ? 0 : 1);
}
template <SaturationMode mode>
__aicore__ inline bool GetSaturationFlag() {
  SHMSIM_REQUIRE_WHEN_RUN(GetSaturationFlag);
  constexpr auto kBit = static_cast<uint32_t>(mode);
  return shmsim::ascendc::control_bits(kBit, kBit) == 0;
}

}  // namespace AscendC
