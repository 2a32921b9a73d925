// Register operations in which each result comes from the same lane of the operands.
//
// The widest type sets the number of lanes. A narrower operand has several places for each lane,
// and the layout says which is used. The mask is read at the places of the source.
#include "device/ascendc/reg/registers.h"

namespace shmsim::ascendc::reg {
namespace {

using AscendC::Reg::MaskMergeMode;
using AscendC::Reg::SatMode;

class Places {
 public:
  Places(const Register& reg, std::uint32_t lanes, AscendC::Reg::RegLayout layout)
      : spacing_(is_scalar(reg) ? 1 : lanes_in(reg) / lanes),
        together_(bits_of(reg.type) == 4 && spacing_ > 1 ? 2 : 1),
        chosen_(static_cast<std::uint32_t>(std::max(raw(layout), 0)) % spacing_) {}

  bool are_dense() const { return spacing_ == 1; }
  std::uint32_t operator[](std::uint32_t lane) const {
    return (lane / together_ * spacing_ + chosen_) * together_ + lane % together_;
  }

 private:
  std::uint32_t spacing_;
  std::uint32_t together_;  // 4-bit elements stay in their pairs.
  std::uint32_t chosen_;
};

// An operand's lanes, one after another, using `room` if they are not so already.
const std::byte* packed(const Register& reg, std::uint32_t lanes, AscendC::Reg::RegLayout layout,
                        Row& room) {
  if (is_scalar(reg)) {
    fill(reg.type, room.data(), element(reg, 0), lanes);
    return room.data();
  }
  if (lanes_in(reg) == lanes) {
    return elements_of(reg);
  }
  const Places places(reg, lanes, layout);
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    store_element(reg.type, room.data(), lane, element(reg, places[lane]));
  }
  return room.data();
}

LaneMask active_in(const MaskReg& mask, const Register& source, std::uint32_t lanes,
                   AscendC::Reg::RegLayout layout) {
  const Places places(source, lanes, layout);
  if (places.are_dense()) {
    return active_lanes(mask, lanes);
  }
  const LaneMask bits = bits_in(mask);
  return LaneMask::where(
      lanes, [&](std::uint32_t lane) { return bits[places[lane] * kMaxLanes / lanes_in(source)]; });
}

bool accumulates(ElementOp op) {
  return op == ElementOp::add_product || op == ElementOp::scale_and_add;
}

Register as_bytes(Register reg) {
  reg.type = bits_of(reg.type) == 4 ? ElementType::uint8 : reg.type;
  return reg;
}

// Arithmetic writes all lanes. To keep the inactive ones, a move merges its result into the old.
void charge_step(RegisterPipeline& pipeline, const Step& step, const MaskReg* mask,
                 const Register& result, const Register& first, const Register& second) {
  const ElementOp op = step.formula.op;
  const bool merges = step.merge == MaskMergeMode::MERGING;
  const RegisterPipeline::Registers operands = {variable_of(first), variable_of(second), mask,
                                                merges || accumulates(op) ? result.data : nullptr};
  if (op == ElementOp::divide && !is_floating(result.type)) {
    pipeline.divide_integers(result.data, operands);
  } else {
    pipeline.compute(work_of(op), {result.data}, operands);
  }
  if (merges && op != ElementOp::copy) {
    pipeline.compute(WorkKind::vector_simple, {result.data}, {result.data});
  }
}

}  // namespace

void compute(const Step& step, const MaskReg* mask, Register result, Register first,
             Register second) {
  Core& core = begin_instruction([&](RegisterPipeline& pipeline) {
    charge_step(pipeline, step, mask, result, first, second);
  });
  if (step.spreads_lowest) {
    first.bytes = ceil_div(bits_of(first.type), 8);
  }
  if (result.type == first.type) {
    result = as_bytes(result);
    first = as_bytes(first);
  }
  const bool unary = second.data == nullptr;
  const Arithmetic arithmetic = arithmetic_of(
      core, step.formula, result.type, first.type, unary ? first.type : second.type,
      step.saturation == SatMode::UNKNOWN ? std::nullopt
                                          : std::optional(step.saturation == SatMode::SAT));
  const std::uint32_t lanes =
      is_scalar(first) ? lanes_in(result) : std::min(lanes_in(result), lanes_in(first));
  const LaneMask active =
      mask ? active_in(*mask, first, lanes, step.layout) : LaneMask::leading(lanes);
  Row rooms[2];
  Row values;
  const std::byte* a = packed(first, lanes, step.layout, rooms[0]);
  if (arithmetic.reads_result()) {
    std::memcpy(values.data(), result.data, result.bytes);
  }
  apply(arithmetic, values.data(), a, unary ? a : packed(second, lanes, step.layout, rooms[1]),
        lanes);

  if (step.merge != MaskMergeMode::MERGING) {
    std::memset(result.data, 0, result.bytes);
  }
  const Places places(result, lanes, step.layout);
  if (places.are_dense()) {
    copy_lanes(result.type, elements_of(result), values.data(), active);
    return;
  }
  const std::uint32_t pairing = bits_of(result.type) == 4 ? 1 : 0;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    if (active[lane & ~pairing]) {
      store_element(result.type, elements_of(result), places[lane],
                    load_element(result.type, values.data(), lane));
    }
  }
}

void compare(AscendC::CMPMODE mode, const MaskReg& mask, MaskReg& result, Register first,
             Register second) {
  begin_computing({&result}, {first.data, variable_of(second), &mask});
  const std::uint32_t lanes = lanes_in(first);
  Row room;
  const LaneMask holds = ascendc::compare(mode, true, first.type, elements_of(first),
                                          packed(second, lanes, {}, room), lanes);
  result = mask_of(holds & active_lanes(mask, lanes), lanes);
}

void select(const MaskReg& choices, Register result, Register first, Register second) {
  begin_computing({result.data}, {first.data, second.data, &choices});
  result = as_bytes(result);
  Row chosen;
  std::memcpy(chosen.data(), second.data, second.bytes);
  copy_lanes(result.type, chosen.data(), elements_of(first),
             active_lanes(choices, lanes_in(result)));
  assign(result, chosen);
}

// A subtraction adds the complement, so its carry means that nothing was borrowed.
void add_with_carry(bool subtracts, const MaskReg& mask, const MaskReg* carry_in,
                    MaskReg& carry_out, Register result, Register first, Register second) {
  begin_computing({result.data, &carry_out}, {first.data, second.data, carry_in, &mask});
  const std::uint32_t lanes = lanes_in(result);
  const LaneMask active = active_lanes(mask, lanes);
  const LaneMask incoming =
      carry_in ? active_lanes(*carry_in, lanes) : LaneMask::leading(subtracts ? lanes : 0);
  const LaneMask outgoing = LaneMask::where(lanes, [&](std::uint32_t lane) {
    const std::uint64_t sum =
        active[lane] ? element(first, lane) +
                           (element(second, lane) ^ (subtracts ? UINT32_MAX : 0)) + incoming[lane]
                     : 0;
    store_element(result.type, elements_of(result), lane, sum);
    return sum > UINT32_MAX;
  });
  carry_out = mask_of(outgoing, lanes);
}

}  // namespace shmsim::ascendc::reg
