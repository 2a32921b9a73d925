#include "device/ascendc/vector/unit.h"

#include <fmt/core.h>

#include "device/ascendc/core/control.h"
#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {
namespace {

using AscendC::RoundMode;

Overflow overflow_between(Core& core, ElementType to, ElementType from,
                          std::optional<bool> saturates) {
  if (to == ElementType::bfloat16 && from == ElementType::float16) {
    return Overflow::wrap;
  }
  const bool widens_integer = !is_floating(to) && !is_floating(from) && bits_of(to) > bits_of(from);
  return widens_integer ? Overflow::saturate : overflow_in_cast(core, to, saturates);
}

}  // namespace

Rounding rounding_of(RoundMode mode) {
  using enum Rounding;
  constexpr Rounding kRoundings[] = {nearest_even, nearest_even, nearest_even, down,  up,
                                     nearest_away, toward_zero,  odd,          hybrid};
  return kRoundings[raw(mode) + 1];
}

WorkKind work_of(ElementOp op) {
  return op >= ElementOp::divide ? WorkKind::vector_slow : WorkKind::vector_simple;
}

std::uint64_t dequantization_for(Core& core, const char* name) {
  const std::optional<std::uint64_t> word = core.state<VectorModes>().dequantization;
  if (!word) [[unlikely]] {
    core.report(FindingKind::uninitialized, Gravity::certain, [&] {
      return fmt::format(
          "calls {}, which multiplies by the scale of SetDeqScale, but has not set one", name);
    });
  }
  return word.value_or(0);
}

Arithmetic arithmetic_of(Core& core, const Formula& formula, ElementType result, ElementType first,
                         ElementType second, std::optional<bool> saturates) {
  Arithmetic arithmetic{formula.op, result,        first,
                        second,     formula.flags, rounding_of(formula.rounding)};
  if (!arithmetic.is_defined()) [[unlikely]] {
    core.fail(FindingKind::unsupported, fmt::format("calls {} on {}, for which it is not defined",
                                                    formula.name, shmsim::name_of(first)));
  }
  if (result != first) {
    arithmetic.overflow = overflow_between(core, result, first, saturates);
  } else if ((formula.op >= ElementOp::add && formula.op != ElementOp::round_to_integer) ||
             formula.flags & kRectifies) {
    arithmetic.overflow = overflow_in_arithmetic(core, result);
  }
  if (formula.flags & kDequantizes) {
    arithmetic.scale =
        static_cast<float>(value_of(ElementType::float16, dequantization_for(core, formula.name)));
  }
  arithmetic.product_overflows = arch_of(core) != abi::Arch::dav_3510;
  return arithmetic;
}

void set_mask_mode(AscendC::MaskMode mode) {
  Core::current().state<VectorModes>().set_counting(mode == AscendC::MaskMode::COUNTER);
}

void set_mask(const Repeats& mask) {
  VectorModes& modes = Core::current().state<VectorModes>();
  if (mask.mask == Repeats::Mask::leading && !modes.counts()) {
    modes.set_mask(LaneMask::leading(mask.low));
  } else {
    // 8-bit elements have more lanes than a mask has bits.
    modes.set_mask({{mask.low, mask.high, mask.low, mask.high}});
  }
}

void set_dequantization(std::uint64_t bits) {
  Core::current().state<VectorModes>().dequantization = bits;
}

std::uint64_t read_outcome(VectorOutcome which) {
  Core* core = vector_core();
  if (core == nullptr) {
    return 0;
  }
  core->order(Pipe::vector, Pipe::scalar);
  return core->state<VectorUnit>()[which];
}

void clear_squeezed_bytes() {
  Core& core = Core::current();
  Operation operation("ClearSpr", Pipe::vector, {WorkKind::cycles, 1});
  core.issue(operation, [&unit = core.state<VectorUnit>()](Port&) {
    unit[VectorOutcome::squeezed_bytes] = 0;
  });
}

std::uint64_t cast_scalar(ElementType to, ElementType from, RoundMode mode, std::uint64_t bits) {
  return Conversion{to, from, rounding_of(mode), overflow_in_cast(Core::current(), to)}(bits);
}

}  // namespace shmsim::ascendc
