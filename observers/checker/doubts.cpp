#include "observers/checker/doubts.h"

#include <algorithm>

#include "observers/checker/touch.h"

namespace shmsim::checker {

bool compares_true(const abi::Comparison& comparison, std::uint64_t bits) {
  const unsigned unused = 64 - 8 * comparison.bytes;
  const auto compare = [&](auto value) {
    const auto bound = static_cast<decltype(value)>(comparison.bound);
    return comparison.kind == abi::Comparison::kEqual  ? value == bound
           : comparison.kind == abi::Comparison::kLess ? value < bound
                                                       : value <= bound;
  };
  if (comparison.is_signed) {
    return compare(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  return unused == 0 ? compare(bits) : compare(static_cast<std::int64_t>(bits << unused >> unused));
}

// It replays the log without the writes that come after the partner, or after the wait itself.
const SignalWrite* Doubt::rival_for(const Conflict& reliance, const SignalLog& log) const {
  const Epoch partner = reliance.ledger->inward(reliance.other.done);
  const auto follows = [&](const Record& write, const Epoch& epoch) {
    const Epoch done = ledger->inward(write.done);
    return ledger->knows(write.release, epoch) ||
           (write.traits.by_engine && done.same_lane(epoch) && done.tick >= epoch.tick);
  };
  std::uint64_t value = log.writes().front().before;
  std::uint32_t number = log.slot().dropped;
  bool has_skipped = false;
  for (const SignalWrite& write : log.writes()) {
    const bool stands_for_dropped = number != 0 && number == log.slot().dropped;
    ++number;
    if (follows(write.record, partner) || follows(write.record, at) ||
        (has_skipped && write.kind == SignalWrite::Kind::other)) {
      if (stands_for_dropped || number <= first_unknown) {
        return nullptr;
      }
      has_skipped = true;
      continue;
    }
    value =
        write.kind == SignalWrite::Kind::sum ? value + (write.after - write.before) : write.after;
    if (number >= first_unknown && compares_true(comparison, value) == outcome) {
      return &write;
    }
  }
  return nullptr;
}

void note_reliance(std::vector<Doubt>& open, const Touch& touch, const Record& old, Span keys) {
  constexpr std::size_t kMostReliances = 16;
  // A core's own work may be ordered between its pipes, of which the scalar unit knows nothing.
  if (old.traits.witnessed || old.traits.dirty || old.begun.same_lane(touch.record.begun)) {
    return;
  }
  const Epoch done = touch.ledger().inward(old.done);
  const auto is_alike = [&](const Conflict& known) {
    return known.other.done == old.done && known.current.origin == touch.record.origin;
  };
  for (Doubt& doubt : open) {
    if (doubt.is_waited_again || doubt.before->knows(done) || !doubt.after->knows(done) ||
        touch.record.begun.tick < doubt.at.tick || doubt.reliances.size() == kMostReliances ||
        std::ranges::any_of(doubt.reliances, is_alike) ||
        std::ranges::any_of(
            doubt.seen_since, [&](Ref seen) { return doubt.ledger->knows(seen, done); })) {
      continue;
    }
    doubt.reliances.push_back({Cause::unordered, &touch.ledger(), Space::gm, touch.record, old});
    doubt.reliances.back().current.span = keys;
  }
}

}  // namespace shmsim::checker
