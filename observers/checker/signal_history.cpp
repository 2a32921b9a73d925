#include "observers/checker/signal_history.h"

#include <algorithm>

#include "device/core/perform.h"

namespace shmsim::checker {
namespace {

constexpr std::uint8_t kKeptWrites = 4;

bool is_history_of(const Piece& piece, const Record& record) {
  return record.history.kept && record.span == piece.span;
}

}  // namespace

bool keeps_history(const Touch& write) {
  const Operation& operation = *write.operation;
  const bool in_loop_over_data = write.actor->is_steady() && !operation.signals &&
                                 (operation.via_tensor || operation.site.callee() == nullptr);
  return write.access->space == Space::gm &&
         write.record.span.bytes() == sizeof(SignalHistory::before) && !in_loop_over_data;
}

SignalHistory advance_history(const Touch& write, Piece& piece,
                              FunctionRef<bool(const Record&)> replaced) {
  SignalHistory history{.kept = true, .complete = true};
  std::ranges::copy(write.place.bytes(write.record.span), history.before.begin());
  for (Record& old : piece.records()) {
    if (!is_history_of(piece, old)) {
      history.complete &= !(old.writes() && old.span.overlaps(piece.span) && replaced(old));
      continue;
    }
    old.history.age = std::min<std::uint8_t>(old.history.age + 1, kKeptWrites);
    if (old.outdated() || replaced(old)) {
      ++old.history.outdated_for;
    }
  }
  piece.cut([&](const Record& old) {
    return is_history_of(piece, old) ? old.history.outdated_for > kKeptWrites
                                     : old.outdated() || replaced(old);
  });
  return history;
}

std::uint8_t needless_writes(const Piece& piece) {
  const AwaitedCondition* condition = awaited_condition();
  std::uint8_t age = 0;
  const auto needless = [&](const Record& record) {
    return is_history_of(piece, record) && record.history.age == age && record.history.complete &&
           !record.traits.first && (*condition)(record.history.before);
  };
  while (condition != nullptr && age < kKeptWrites &&
         std::ranges::any_of(piece.records(), needless)) {
    ++age;
  }
  return age;
}

}  // namespace shmsim::checker
