#include "device/ascendc/core/control.h"

#include <algorithm>
#include <array>

#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/core/modes.h"
#include "device/ascendc/core/place.h"
#include "device/ascendc/numbers/convert.h"
#include "shmsim/ascendc/chip_table/copy.h"

namespace shmsim::ascendc {
namespace {

// Bits 6 to 8 hold 0, or one more than an index of this table. Bits 9 and 10 hold the kind.
constexpr std::array kAtomicTypes = {ElementType::float32, ElementType::float16,
                                     ElementType::int16,   ElementType::int32,
                                     ElementType::int8,    ElementType::bfloat16};
constexpr unsigned kAtomicTypeBit = 6;
constexpr unsigned kAtomicKindBit = 9;

Control& control() { return Core::current().state<Control>(); }

}  // namespace

Control::Control() {
  const Core& core = Core::current();
  const bool saturates = core.launch().settings.saturates || arch_of(core) == abi::Arch::dav_2002;
  set_field(raw(ControlBit::float_keeps_infinity), 1, saturates ? 0 : 1);
  bits |= std::uint64_t{raw(inheritance_.found())} << kAtomicTypeBit;
}

Control::~Control() {
  const bool is_on = field(kAtomicTypeBit, 3) != 0;
  inheritance_.leave(static_cast<AtomicBits>(is_on ? field(kAtomicTypeBit, 5) : 0));
}

void Control::set_field(unsigned first, unsigned width, std::uint64_t value) {
  bits = (bits & ~(ones(width) << first)) | (value & ones(width)) << first;
  if (first <= kAtomicKindBit && first + width > kAtomicTypeBit) {
    inheritance_.override();
  }
}

bool floats_saturate(Core& core) {
  return !core.state<Control>().test(ControlBit::float_keeps_infinity);
}

Overflow overflow_in_arithmetic(Core& core, ElementType type) {
  const bool saturates = is_floating(type)
                             ? bits_of(type) == 16 && floats_saturate(core)
                             : core.state<Control>().test(ControlBit::integer_saturates);
  return saturates ? Overflow::saturate : Overflow::wrap;
}

Overflow overflow_in_cast(Core& core, ElementType to, std::optional<bool> asked) {
  const Control& control = core.state<Control>();
  const bool saturates = asked && !control.test(ControlBit::saturation_is_global)
                             ? *asked
                             : !control.test(is_floating(to) ? ControlBit::float_keeps_infinity
                                                             : ControlBit::cast_truncates);
  if (!saturates || (is_floating(to) && bits_of(to) >= 32)) {
    return Overflow::wrap;
  }
  const bool is_fp8 = to == ElementType::float8_e4m3 || to == ElementType::float8_e5m2;
  return is_fp8 && control.test(ControlBit::fp8_keeps_nan) ? Overflow::saturate_keeping_nan
                                                           : Overflow::saturate;
}

Atomic Control::atomic(const char* call) const {
  inheritance_.use(call, "atomic copies switched on");
  const std::uint64_t type = field(kAtomicTypeBit, 3);
  if (type == 0 || type > kAtomicTypes.size()) {
    return {};
  }
  const std::uint64_t kind = std::min<std::uint64_t>(field(kAtomicKindBit, 2), 2);
  return {static_cast<AtomicKind>(kind + 1), kAtomicTypes[type - 1],
          !test(ControlBit::float_keeps_infinity)};
}

void set_atomic_kind(AtomicKind kind) {
  if (kind == AtomicKind::none) {
    control().set_field(kAtomicTypeBit, 5, 0);
  } else {
    chip_table::require(Core::current(), chip_table::AtomicCopy, {.mode = chip_table::mode(kind)});
    control().set_field(kAtomicKindBit, 2, raw(kind) - 1);
  }
}

void set_atomic_type(ElementType type) {
  if (chip_table::require(Core::current(), chip_table::AtomicCopy, {chip_table::only(type)})) {
    const auto* found = std::ranges::find(kAtomicTypes, type);
    control().set_field(kAtomicTypeBit, 3, found - kAtomicTypes.begin() + 1);
  }
}

void set_control_bits(std::uint32_t first, std::uint32_t last, std::uint64_t value) {
  control().set_field(first, last - first + 1, value);
}

std::uint64_t control_bits(std::uint32_t first, std::uint32_t last) {
  return control().field(first, last - first + 1);
}

void reset_control_bits(std::uint32_t first, std::uint32_t last) {
  set_control_bits(first, last, Control::kDefault >> first);
}

void init_soc_state() {
  Core& core = Core::current();
  Control& bits = core.state<Control>();
  const bool kept = bits.test(ControlBit::float_keeps_infinity);
  bits.set_field(0, 64, Control::kDefault);
  bits.set_field(raw(ControlBit::float_keeps_infinity), 1, kept);
  core.state<LoopsIn>().to_set() = core.state<LoopsOut>().to_set() = {1, 1};
  core.state<VectorModes>().reset_mask();
  if (core.has(Space::l1)) {
    core.state<ImageModes>().padding = core.state<ImageModes>().boundary = 0;
  }
}

}  // namespace shmsim::ascendc
