// Two accesses that the program has not kept apart.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "device/base/operation.h"
#include "observers/checker/history/ledger.h"
#include "observers/checker/history/order.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

enum class Cause : std::uint8_t {
  unordered,           // They touch the same bytes, and neither is known to come first.
  not_written_back,    // The current access follows a scalar store, but not its write-back.
  shared_line,         // They write different bytes of one line, one through the cache.
  stale_read,          // The current load hits a line that was filled before the other's write.
  stale_write_back,    // So does the current store, whose write-back will undo that write.
  poll_without_flush,  // The current load waits for the other's write on a line that stays cached.
  clobbered,           // The current read wants data that the other's staging has overwritten.
  awaited_while_dirty  // The current access is a store whose reader answered before any write-back.
};

struct Conflict {
  Cause cause;
  Ledger* ledger;
  Space space;
  Record current;  // Found the other in the shadow.
  Record other;
  // The current access comes after the call that started the other, so only completion is missing.
  bool handed_over = false;
  std::optional<Meeting> meeting = std::nullopt;
  Site filled_at = {};  // Of the current access's line, where that matters.
};

using Conflicts = std::vector<Conflict, Pooled<Conflict>>;

// Whether a recorded access is over for one who has this clock.
inline bool precedes(Ledger& ledger, const Record& record, const Clock& clock) {
  return (!record.traits.dirty && clock.knows(ledger.inward(record.done))) ||
         (record.traits.witnessed && clock.knows(ledger.inward(record.begun)));
}

}  // namespace shmsim::checker
