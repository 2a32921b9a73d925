#include "device/job/verdict.h"

#include <algorithm>
#include <limits>

#include "device/order/scheduler.h"

namespace shmsim {
namespace {

// The standings of all PEs together.
struct Survey {
  bool may_act = false;
  bool host_absent = false;
  bool any_outside = false;
  bool about_to_return = false;  // A call into another library has all that it needs.
  bool rendezvous_ending = false;
  bool any_event = false;
  bool any_retry = false;
};

Survey survey(std::span<const Slot> slots) {
  Survey all;
  std::uint32_t collectives_all_entered = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t rendezvous_all_entered = collectives_all_entered;
  for (const Slot& slot : slots) {
    collectives_all_entered = std::min(collectives_all_entered, slot.collectives_entered.load());
    rendezvous_all_entered = std::min(rendezvous_all_entered, slot.rendezvous_entered.load());
  }
  int exchanging = 0;
  for (const Slot& slot : slots) {
    if (Board::is_retired(slot)) {
      all.may_act |= slot.is_guest && slot.fate == Fate::running;
      continue;
    }
    const Standing& standing = slot.standing;
    all.may_act |= standing.may_act;
    all.host_absent |= standing.host_absent;
    all.any_outside |= standing.in_collective || standing.in_point_to_point;
    all.about_to_return |=
        standing.in_collective && slot.collectives_entered <= collectives_all_entered;
    all.rendezvous_ending |=
        standing.in_rendezvous && slot.rendezvous_entered <= rendezvous_all_entered;
    all.any_event |= std::min(standing.next, Board::poked_at(slot)) != kNever;
    all.any_retry |= standing.retry != kNever;
    exchanging += standing.in_point_to_point ? 1 : 0;
  }
  all.may_act |= exchanging > 1;
  return all;
}

// The earliest PE runs until it has passed the next by a quantum.
Verdict grant_to_earliest(std::span<const Slot> slots, bool may_retry) {
  Verdict verdict{Verdict::Kind::grant};
  Time first = kNever;
  Time second = kNever;
  for (std::uint32_t pe = 0; pe < slots.size(); ++pe) {
    const Slot& slot = slots[pe];
    const Time time = Board::is_retired(slot)
                          ? kNever
                          : std::min({slot.standing.next, Board::poked_at(slot),
                                      may_retry ? slot.standing.retry : kNever});
    second = std::min(second, std::max(first, time));
    if (time < first) {
      first = time;
      verdict.pe = PeId{pe};
    }
  }
  verdict.grant = {second == kNever ? kNever : second + Scheduler::kQuantum, may_retry};
  return verdict;
}

}  // namespace

Verdict judge(std::span<const Slot> slots, std::chrono::nanoseconds quiet,
              std::chrono::nanoseconds patience) {
  const Survey all = survey(slots);
  const bool settled = quiet >= kSettleTime;
  // Who returns first must not decide who runs next. The counts can be wrong, where the calls are
  // over different sets of PEs, so this wait has an end.
  if ((all.about_to_return && quiet < kStallTime) || (all.rendezvous_ending && !settled)) {
    return {Verdict::Kind::wait};
  }
  const bool nobody_earlier = (!all.host_absent || quiet >= patience) &&
                              (all.any_event || settled || !(all.may_act || all.any_outside));
  if (all.any_event || (all.any_retry && nobody_earlier)) {
    return grant_to_earliest(slots, nobody_earlier);
  }
  const bool proved = !all.any_retry && !all.may_act && !all.host_absent && !all.about_to_return &&
                      (settled || !all.any_outside);
  return {proved ? Verdict::Kind::stuck : Verdict::Kind::wait};
}

}  // namespace shmsim
