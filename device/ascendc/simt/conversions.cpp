// The conversions of threads.
#include "device/ascendc/core/control.h"
#include "device/ascendc/numbers/convert.h"
#include "device/core/core.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {
namespace {

static_assert(raw(Round::rn) == raw(Rounding::nearest_even) &&
              raw(Round::rh) == raw(Rounding::hybrid));

bool saturates(ElementType to, bool by_name) {
  using ascendc::ControlBit;
  if (!is_floating(to) || bits_of(to) >= 32) {
    return !is_floating(to);
  }
  const auto& control = Core::current().state<ascendc::Control>();
  return control.test(ControlBit::saturation_is_global)
             ? !control.test(ControlBit::float_keeps_infinity)
             : by_name;
}

}  // namespace

uint64_t convert_bits(ElementType to, ElementType from, uint64_t bits, Round round, bool saturate) {
  const auto rounding = static_cast<Rounding>(round);
  const Overflow overflow = saturates(to, saturate) ? Overflow::saturate : Overflow::wrap;
  return to == from
             ? round_to(to, round_to_integer(value_of(from, bits), rounding), rounding, overflow)
             : Conversion{to, from, rounding, overflow}(bits);
}

}  // namespace shmsim::simt
