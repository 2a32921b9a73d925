// The conversions of threads.
#include "device/ascendc/core/control.h"
#include "device/ascendc/numbers/convert.h"
#include "device/core/core.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {
namespace {

static_assert(raw(Round::rn) == raw(Rounding::nearest_even) &&
              raw(Round::rh) == raw(Rounding::hybrid));

// A name has a say only where the range narrows.
Overflow overflow_of(ElementType to, ElementType from, bool by_name) {
  if (!is_floating(to)) {
    return Overflow::saturate;
  }
  const bool keeps_range = to == from || bits_of(from) < bits_of(to) ||
                           (to == ElementType::bfloat16 && from == ElementType::float16);
  return ascendc::overflow_in_cast(Core::current(), to,
                                   keeps_range ? std::nullopt : std::optional(by_name));
}

}  // namespace

uint64_t convert_bits(ElementType to, ElementType from, uint64_t bits, Round round, bool saturate) {
  const auto rounding = static_cast<Rounding>(round);
  const Overflow overflow = overflow_of(to, from, saturate);
  return to == from
             ? round_to(to, round_to_integer(value_of(from, bits), rounding), rounding, overflow)
             : Conversion{to, from, rounding, overflow}(bits);
}

}  // namespace shmsim::simt
