// Waits that other writes might have ended.
//
// A wait comes after the first writes in its word's log that satisfy it. But writes that have no
// order among themselves could have come in any, and some may be yet to come. So each wait is kept
// as a doubt, with the accesses of its core that nothing else keeps from a race. If the writes that
// know nothing of such an access's partner are enough to end the wait, the race is real.
#pragma once

#include <cstdint>
#include <list>
#include <vector>

#include "observers/checker/conflict.h"
#include "shmsim/abi.h"

namespace shmsim::checker {

struct Touch;

// Which side of its bound a value is on.
bool compares_true(const abi::Comparison& comparison, std::uint64_t bits);

struct Doubt {
  // A write to the word that would end the wait too, with the access's partner still to come.
  const SignalWrite* rival_for(const Conflict& reliance, const SignalLog& log) const;
  // Whether the log has moved on to writes that follow all that the wait saw, so no rival can come.
  bool is_past() const {
    return slot->generation.load(std::memory_order_relaxed) != generation ||
           slot->dropped.load(std::memory_order_relaxed) >= first_later;
  }

  Ledger* ledger;
  Span word;
  const SignalLog::Slot* slot;
  std::uint32_t generation;
  std::uint32_t first_unknown;  // Counting the log's dropped writes too.
  std::uint32_t first_later;    // Likewise: the first that was not there yet.
  std::uint32_t rivalries_judged;
  abi::Comparison comparison;
  bool outcome;
  Epoch at;  // Numbered as in a clock.
  OriginId origin;
  std::list<Conflict, Pooled<Conflict>> reliances = {};

  // While its core still adds reliances.
  Shared<const FrozenClock> before = {};
  Shared<const FrozenClock> after = {};
  bool is_waited_again = false;  // It takes no more, and is there for the next wait to continue.
  std::vector<Ref, Pooled<Ref>> seen_since = {};  // Releases, each with a reference.
};

// The access comes after the record. Notes it where that is thanks to one of these waits alone.
void note_reliance(std::vector<Doubt>& open, const Touch& touch, const Record& old, Span keys);

}  // namespace shmsim::checker
