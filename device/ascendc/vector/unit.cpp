#include "device/ascendc/vector/unit.h"

#include <fmt/core.h>

#include "device/ascendc/core/control.h"
#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {
namespace {

using AscendC::RoundMode;

constexpr unsigned bit(RoundMode mode) { return 1U << (raw(mode) + 1); }
constexpr unsigned kUnrounded = bit(RoundMode::CAST_NONE);
constexpr unsigned kRounded = bit(RoundMode::CAST_RINT) | bit(RoundMode::CAST_FLOOR) |
                              bit(RoundMode::CAST_CEIL) | bit(RoundMode::CAST_ROUND) |
                              bit(RoundMode::CAST_TRUNC);

struct CastRule {
  ElementType from;
  ElementType to;
  unsigned modes;
};

using enum ElementType;
constexpr CastRule kCastsOf2201[] = {
    {int4, float16, kUnrounded},
    {int8, float16, kUnrounded},
    {uint8, float16, kUnrounded},
    {int16, float16, kRounded | kUnrounded},
    {int16, float32, kUnrounded},
    {int32, int16, kUnrounded},
    {int32, int64, kUnrounded},
    {int32, float32, kRounded | kUnrounded},
    {int64, int32, kUnrounded},
    {int64, float32, kRounded},
    {float16, int4, kRounded | kUnrounded},
    {float16, int8, kRounded | kUnrounded},
    {float16, uint8, kRounded | kUnrounded},
    {float16, int16, kRounded},
    {float16, int32, kRounded},
    {float16, float32, kUnrounded},
    {bfloat16, int32, kRounded},
    {bfloat16, float32, kUnrounded},
    {float32, int16, kRounded},
    {float32, int32, kRounded},
    {float32, int64, kRounded},
    {float32, float16, kRounded | kUnrounded | bit(RoundMode::CAST_ODD)},
    {float32, bfloat16, kRounded},
};

bool can_cast_on_2201(ElementType to, ElementType from, RoundMode mode) {
  return std::ranges::any_of(kCastsOf2201, [&](const CastRule& rule) {
    return rule.from == from && rule.to == to && (rule.modes & bit(mode)) != 0;
  });
}

bool can_compute_on_2201(ElementType type) {
  return (bits_of(type) == 16 || bits_of(type) == 32) && type != bfloat16;
}

const char* name_of(RoundMode mode) {
  constexpr const char* kNames[] = {"UNKNOWN",    "CAST_NONE", "CAST_RINT",
                                    "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND",
                                    "CAST_TRUNC", "CAST_ODD",  "CAST_HYBRID"};
  return kNames[raw(mode) + 1];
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

Arithmetic arithmetic_of(Core& core, const Formula& formula, ElementType result, ElementType first,
                         ElementType second) {
  Arithmetic arithmetic{formula.op, result,        first,
                        second,     formula.flags, rounding_of(formula.rounding)};
  if (!arithmetic.is_defined()) [[unlikely]] {
    core.fail(FindingKind::unsupported, fmt::format("calls {} on {}, for which it is not defined",
                                                    formula.name, shmsim::name_of(first)));
  }
  if (result != first) {
    arithmetic.overflow = overflow_in_cast(core, result);
  } else if (formula.op >= ElementOp::add) {
    arithmetic.overflow = overflow_in_arithmetic(core, result);
  }
  if (formula.flags & kDequantizes) {
    arithmetic.scale =
        static_cast<float>(value_of(float16, core.state<VectorModes>().dequantization));
  }
  return arithmetic;
}

void check_supported(Core& core, const Formula& formula, ElementType result, ElementType source) {
  if (arch_of(core) != abi::Arch::dav_2201) {
    return;
  }
  const bool casts = formula.op == ElementOp::copy && formula.flags == 0 && result != source;
  if (casts && !can_cast_on_2201(result, source, formula.rounding)) {
    core.report(FindingKind::unsupported, Gravity::fault, [&] {
      return fmt::format("casts {} to {} with {}, which dav-2201 has no instruction for",
                         shmsim::name_of(source), shmsim::name_of(result),
                         name_of(formula.rounding));
    });
  } else if (formula.op >= ElementOp::shift_left && !can_compute_on_2201(source)) {
    core.report(FindingKind::unsupported, Gravity::fault, [&] {
      return fmt::format("calls {} on {}, which dav-2201 has no instruction for", formula.name,
                         shmsim::name_of(source));
    });
  }
}

void set_mask_mode(AscendC::MaskMode mode) {
  Core::current().state<VectorModes>().counts = mode == AscendC::MaskMode::COUNTER;
}

void set_mask(const Repeats& mask) {
  VectorModes& modes = Core::current().state<VectorModes>();
  if (mask.mask == Repeats::Mask::leading && !modes.counts) {
    modes.mask = LaneMask::leading(mask.low);
  } else {
    // 8-bit elements have more lanes than a mask has bits.
    modes.mask = {{mask.low, mask.high, mask.low, mask.high}};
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
  return Conversion{to, from, rounding_of(mode), Overflow::saturate_finite}(bits);
}

}  // namespace shmsim::ascendc
