#include "device/ascendc/simt/sweep_plan.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstdlib>

#include "device/core/vector_function.h"

namespace shmsim::simt {
namespace {

// Sums of steps times extents stay far inside 128 bits.
using Wide = __int128_t;
constexpr std::int64_t kMostSweptTurns = std::int64_t{1} << 40;

struct Interval {
  Wide lowest;
  Wide highest;
};

Interval interval_of(const abi::PlannedValue& value, const SweepExtents& extents) {
  Interval found{value.origin, value.origin};
  for (std::uint32_t axis = 0; axis < abi::kSweepAxes; ++axis) {
    if (const std::int64_t step = value.steps[axis]; step < 0) {
      found.lowest += Wide{step} * (extents[axis] - 1);
    } else if (step > 0) {
      found.highest += Wide{step} * (extents[axis] - 1);
    }
  }
  return found;
}

bool holds(const abi::PlannedValue& value, const SweepExtents& extents) {
  const Interval found = interval_of(value, extents);
  return value.is_reached == 0 || (found.lowest >= value.lowest && found.highest <= value.highest);
}

// An address that moves in step with the loop's room ends where that does, also in a last turn
// which only some threads make.
void clip(Interval& addresses, const abi::PlannedValue& address, const abi::PlannedValue& room,
          const SweepExtents& extents) {
  const Wide step = address.steps[abi::kTurnAxis];
  const Wide room_step = room.steps[abi::kTurnAxis];
  for (std::uint32_t axis = 0; axis < abi::kTurnAxis; ++axis) {
    if (extents[axis] > 1 && address.steps[axis] * room_step != room.steps[axis] * step) {
      return;
    }
  }
  const Wide last = address.origin + step * (room.origin - 1) / -room_step;
  (step > 0 ? addresses.highest : addresses.lowest) =
      std::clamp(last, addresses.lowest, addresses.highest);
}

struct SweepAxis {
  std::uint64_t step;
  std::uint64_t extent;
};
using SweepAxes = boost::container::static_vector<SweepAxis, abi::kSweepAxes + 1>;

void add_axis(SweepAxes& axes, std::int64_t step, std::int64_t extent) {
  const auto size = static_cast<std::uint64_t>(std::abs(step));
  if (extent > 1) {
    axes.insert(std::ranges::upper_bound(axes, size, {}, &SweepAxis::step),
                {size, static_cast<std::uint64_t>(extent)});
  }
}

void repeat_along(std::span<const SweepAxis> axes, GmRange range,
                  FunctionRef<void(GmRange)> visit) {
  if (axes.empty()) {
    return visit(range);
  }
  for (std::uint64_t index = 0; index < axes.back().extent; ++index) {
    repeat_along(axes.first(axes.size() - 1), {range.start + index * axes.back().step, range.bytes},
                 visit);
  }
}

bool is_on_stack(const Core& core, GmRange range) {
  const GmRange stack{GmAddress{core.registers().stack_low}, core.registers().stack_bytes};
  return stack.contains(range.start) && range.end() <= stack.end();
}

bool share_place(const PlannedAccess& one, const PlannedAccess& other) {
  return one.origin.site == other.origin.site && one.origin.mode == other.origin.mode &&
         one.origin.space == other.origin.space;
}

}  // namespace

void PlannedAccess::for_each_stretch(SweepExtents extents, std::int64_t first_turn,
                                     FunctionRef<void(GmRange)> visit) const {
  GmRange first{GmAddress{address({}, first_turn)}, origin.bytes};
  SweepAxes axes;
  for (std::uint32_t axis = 0; axis < abi::kSweepAxes; ++axis) {
    first.start = first.start + static_cast<std::uint64_t>(std::min<std::int64_t>(steps[axis], 0) *
                                                           (extents[axis] - 1));
    add_axis(axes, steps[axis], extents[axis]);
  }
  std::span<const SweepAxis> apart(axes.data(), axes.size());
  for (; !apart.empty() && apart[0].step <= first.bytes + kBlockBytes; apart = apart.subspan(1)) {
    first.bytes += apart[0].step * (apart[0].extent - 1);
  }
  repeat_along(apart, first, [&](GmRange range) {
    if (range.overlaps(bounds)) {
      const GmAddress start = std::max(range.start, bounds.start);
      visit({start, std::min(range.end(), bounds.end()) - start});
    }
  });
}

bool SweepPlan::make(Core& core, const abi::Sweep& code, const void* arguments) {
  std::swap(values_, last_values_);
  values_.resize(code.value_count);
  code.plan(arguments, values_.data());
  room_ = values_[code.access_count];
  if (try_moving_last(core, code)) {
    return true;
  }
  movable_for_ = nullptr;
  if (!make_anew(core, code)) {
    return false;
  }
  // The loop's room and a core's stack do not move along.
  const auto reached = std::ranges::count_if(std::span(values_).first(code.access_count),
                                             &abi::PlannedValue::is_reached);
  if (code.turn == nullptr && !uses_ub_ && reached == std::ssize(accesses_) && reached != 0) {
    movable_for_ = &code;
  }
  return true;
}

// Most blocks repeat the one before, some whole lines further on. All that follows from where the
// accesses lie towards each other and in their lines then still holds.
bool SweepPlan::try_moving_last(const Core& core, const abi::Sweep& code) {
  const std::uint32_t* shape = core.registers().thread_count;
  if (movable_for_ != &code || extents_ != SweepExtents{shape[0], shape[1], shape[2], 1}) {
    return false;
  }
  for (std::uint32_t index = 0; index < code.value_count; ++index) {
    const abi::PlannedValue& value = values_[index];
    const abi::PlannedValue& last = last_values_[index];
    if (value.is_reached != last.is_reached ||
        !std::equal(value.steps, value.steps + abi::kSweepAxes, last.steps, std::equal_to()) ||
        !holds(value, extents_)) {
      return false;
    }
  }
  const auto shift_of = [&](const PlannedAccess& access) {
    return static_cast<std::uint64_t>(values_[access.number].origin) - access.origin.address;
  };
  const std::uint64_t shift = shift_of(accesses_.front());
  if (shift % kThreadLineBytes != 0) {
    return false;
  }
  for (PlannedAccess& access : accesses_) {
    access.bounds.start = access.bounds.start + shift;
    if (shift_of(access) != shift || !is_private_gm_of(core, access.bounds)) {
      return false;
    }
    access.origin.address += shift;
  }
  return true;
}

bool SweepPlan::make_anew(Core& core, const abi::Sweep& code) {
  accesses_.clear();
  pairs_.clear();
  uses_ub_ = must_not_pause_ = needs_log_ = false;
  has_even_lanes_ = true;
  const std::uint32_t* shape = core.registers().thread_count;
  extents_ = {shape[0], shape[1], shape[2], 1};
  // What all threads read at one address counts as constant, but a lone thread may write it too.
  if (shape[0] * shape[1] * shape[2] == 1 ||
      (code.turn != nullptr && room_.is_reached != 0 && !count_turns()) ||
      !std::ranges::all_of(values_, [&](const auto& value) { return holds(value, extents_); })) {
    return false;
  }
  is_dense_ = code.dense != nullptr && room_.is_reached != 0 && is_linear_in_number(room_.steps);
  for (std::uint32_t index = 0; index < code.access_count; ++index) {
    if (values_[index].is_reached != 0 && !add(core, code, index, values_[index])) {
      return false;
    }
  }
  for (const PlannedAccess& write : accesses_) {
    if (write.writes() && !std::ranges::all_of(accesses_, [&](const auto& other) {
          return keep_apart(write, other);
        })) {
      return false;
    }
  }
  find_instructions(code);
  warp_shift_ = find_warp_shift();
  return true;
}

// The last turn is the one that finds no room.
bool SweepPlan::count_turns() {
  const Wide step = -Wide{room_.steps[abi::kTurnAxis]};
  if (step <= 0) {
    return false;
  }
  const Wide turns = (std::max<Wide>(interval_of(room_, extents_).highest, 0) + step - 1) / step;
  extents_[abi::kTurnAxis] = static_cast<std::int64_t>(turns) + 1;
  return turns < kMostSweptTurns;
}

bool SweepPlan::is_linear_in_number(const std::int64_t* steps) const {
  return (extents_[1] == 1 || steps[1] == Wide{steps[0]} * extents_[0]) &&
         (extents_[2] == 1 || steps[2] == Wide{steps[0]} * extents_[0] * extents_[1]);
}

bool SweepPlan::add(Core& core, const abi::Sweep& code, std::uint32_t number,
                    const abi::PlannedValue& address) {
  const abi::SweptAccess& access = code.accesses[number];
  const bool needs_row =
      (access.flags & abi::kSameForAllLanes) == 0 &&
      (code.turn == nullptr || part_of(code, access.piece) != SweepPart::before_loop);
  const bool is_behind_test = (access.flags & abi::kBehindLoopTest) != 0;
  SweepExtents extents = extents_;
  if (is_behind_test && --extents[abi::kTurnAxis] == 0) {
    return true;
  }
  Interval starts = interval_of(address, extents);
  if (is_behind_test) {
    clip(starts, address, room_, extents);
  }
  const GmRange bounds{GmAddress{static_cast<std::uint64_t>(starts.lowest)},
                       static_cast<std::uint64_t>(starts.highest - starts.lowest) + access.bytes};
  const bool writes = (access.flags & abi::kSweptWrite) != 0;
  const bool in_ub = (access.flags & abi::kSweptInUb) != 0;
  if (starts.lowest < 0) {
    return false;
  }
  if (!in_ub && is_on_stack(core, bounds)) {
    is_dense_ &= !needs_row;
    return !writes;
  }
  if (access.site == nullptr ||
      (in_ub ? raw(bounds.end()) > core.capacity(Space::ub) : !is_private_gm_of(core, bounds))) {
    return false;
  }
  PlannedAccess& added = accesses_.emplace_back();
  added.origin = {access.site,
                  nullptr,
                  in_ub ? Space::ub : Space::gm,
                  writes ? AccessMode::write : AccessMode::read,
                  access.how,
                  {},
                  static_cast<std::uint64_t>(address.origin),
                  access.bytes};
  for (std::uint32_t axis = 0; axis < abi::kSweepAxes; ++axis) {
    added.steps[axis] = extents_[axis] > 1 ? address.steps[axis] : 0;
  }
  const std::int64_t x = added.steps[0];
  added.rows_join = is_linear_in_number(added.steps.data());
  is_dense_ &= !needs_row || (added.rows_join && x == access.bytes);
  uses_ub_ |= in_ub;
  has_even_lanes_ &= in_ub || (x >= 0 && (added.rows_join || extents[0] % kWarpLanes == 0));
  added.number = number;
  added.piece = access.piece;
  added.is_in_loop = part_of(code, access.piece) == SweepPart::in_loop;
  added.turns = extents[abi::kTurnAxis];
  added.bounds = bounds;
  added.instruction_bytes = access.bytes;
  must_not_pause_ |= (access.flags & abi::kSteersPlan) != 0 &&
                     part_of(code, access.piece) != SweepPart::before_loop;
  return true;
}

// Accesses with equal steps are, if each axis steps over all that the shorter ones reach. The
// distance between the two counts as one more axis.
bool SweepPlan::keep_apart(const PlannedAccess& write, const PlannedAccess& other) const {
  if (write.origin.space != other.origin.space || !write.bounds.overlaps(other.bounds)) {
    return true;
  }
  SweepAxes axes;
  for (std::uint32_t axis = 0; axis < abi::kSweepAxes; ++axis) {
    if (axis != abi::kTurnAxis || write.steps[axis] != 0) {
      add_axis(axes, write.steps[axis],
               axis == abi::kTurnAxis ? std::max(write.turns, other.turns) : extents_[axis]);
    }
  }
  const auto distance = static_cast<std::int64_t>(other.origin.address - write.origin.address);
  std::uint64_t reach = std::max(write.origin.bytes, other.origin.bytes);
  if (static_cast<std::uint64_t>(std::abs(distance)) < reach) {
    reach += static_cast<std::uint64_t>(std::abs(distance));
  } else {
    add_axis(axes, distance, 2);
  }
  return write.steps == other.steps && std::ranges::all_of(axes, [&](const SweepAxis& axis) {
           return axis.step >= std::exchange(reach, reach + axis.step * (axis.extent - 1));
         });
}

std::uint64_t SweepPlan::find_warp_shift() const {
  constexpr auto kLine = static_cast<std::int64_t>(kThreadLineBytes);
  const std::int64_t step = accesses_.empty() || uses_ub_ ? 0 : accesses_.front().steps[0];
  const std::int64_t shift = step * kWarpLanes;
  const auto warps =
      static_cast<std::int64_t>(ceil_div(extents_[0] * extents_[1] * extents_[2], kWarpLanes));
  const auto lines_of = [](const PlannedAccess& access) {
    const std::uint64_t start = round_down(raw(access.bounds.start), kThreadLineBytes);
    return GmRange{GmAddress{start}, round_up(raw(access.bounds.end()), kThreadLineBytes) - start};
  };
  const auto is_in_place = [](const PlannedAccess& one, const PlannedAccess& other) {
    return one.origin.address == other.origin.address && one.steps == other.steps &&
           (one.writes() || other.writes());
  };
  const auto streams = [&](const PlannedAccess& access) {
    const std::int64_t turn_step = access.steps[abi::kTurnAxis];
    const bool stays_in_warps_lines =
        access.origin.address % kThreadLineBytes + access.origin.bytes <=
        static_cast<std::uint64_t>(step);
    const bool turns_keep_apart = access.turns == 1 || !access.is_in_loop ||
                                  (turn_step % kLine == 0 && std::abs(turn_step) >= shift * warps);
    return access.rows_join && access.steps[0] == step && stays_in_warps_lines &&
           turns_keep_apart && std::ranges::all_of(accesses_, [&](const PlannedAccess& other) {
             return &other == &access || !lines_of(access).overlaps(lines_of(other)) ||
                    is_in_place(access, other);
           });
  };
  // A few lines next to each other never push each other out of the data cache's table.
  return shift > 0 && shift % kLine == 0 && shift <= 16 * kLine &&
                 std::ranges::all_of(accesses_, streams)
             ? static_cast<std::uint64_t>(shift)
             : 0;
}

// As WarpLog does, which lets an access widen the one before it from the same place.
void SweepPlan::find_instructions(const abi::Sweep& code) {
  for (auto first = accesses_.begin(), next = first; first != accesses_.end(); first = next) {
    const auto end = [&] { return first->origin.address + first->instruction_bytes; };
    const auto has_room_for = [&](const PlannedAccess& other) {
      return share_place(*first, other) &&
             first->instruction_bytes + other.origin.bytes <= first->origin.how.alignment;
    };
    for (++next; next != accesses_.end() && has_room_for(*next) && next->piece == first->piece &&
                 next->steps == first->steps && next->origin.address == end();
         ++next) {
      first->instruction_bytes += std::exchange(next->instruction_bytes, 0);
    }
    for (const PlannedAccess& other : accesses_) {
      needs_log_ |=
          has_room_for(other) && (other.steps != first->steps || other.origin.address == end() ||
                                  other.address({}, 1) == end());
      if (share_place(*first, other) && other.piece > first->piece) {
        needs_log_ |= part_of(code, first->piece) != part_of(code, other.piece);
        pairs_.push_back({first->piece, other.piece});
      }
    }
  }
}

}  // namespace shmsim::simt

const void* shmsim_plannable(const void* address) {
  static constexpr std::uint64_t kZeros = 0;
  const shmsim::Core& core = shmsim::Core::current();
  const shmsim::GmRange word{shmsim::gm_address(address), sizeof kZeros};
  return shmsim::simt::is_on_stack(core, word) || shmsim::is_private_gm_of(core, word) ? address
                                                                                       : &kZeros;
}
