// One access of the running operation, with all that the rules need to judge it.
#pragma once

#include <cstdint>

#include "device/base/operation.h"
#include "observers/checker/conflict.h"
#include "observers/checker/core_state.h"
#include "observers/checker/memory_map.h"

namespace shmsim::checker {

struct Touch {
  Actor* actor;
  const Operation* operation;
  const Access* access;
  Place place;
  Record record;  // Its span bounds all rows.

  Ledger& ledger() const { return *place.ledger; }

  // Calls `visit(keys, offset)` for runs of adjacent rows, cut to the place. The offset counts the
  // access's own bytes, row after row.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    const Extent& extent = access->extent;
    std::uint64_t offset = 0;
    const auto finish = [&](const Span& run) {
      if (const Span inside = run.within(place.keys); !inside.empty()) {
        visit(inside, offset + (inside.begin - run.begin));
      }
      offset += run.bytes();
    };
    Span run{extent.start + place.shift, extent.start + place.shift};
    extent.for_each_row([&](std::uint64_t row) {
      if (row + place.shift != run.end) {
        finish(run);
        run.begin = row + place.shift;
      }
      run.end = row + place.shift + extent.row_bytes;
    });
    finish(run);
  }

  // The scalar unit sees its own stores, in its cache or in UB, at once.
  bool made_own(const Record& old) const {
    if (old.traits.cached) {
      return record.traits.cached && old.begun.same_lane(record.begun);
    }
    return access->space == Space::ub && actor->is_scalar_unit() &&
           old.done.lane == actor->ub_store_lane();
  }

  bool comes_after(const Record& old) const {
    return precedes(ledger(), old, actor->clock()) || made_own(old) ||
           (!old.traits.cached && old.done == record.done);
  }

  // An old record on the same lane adds nothing: who comes after the new one comes after it too.
  bool replaces(const Record& old) const {
    return old.identity().same_lane(record.identity()) || comes_after(old);
  }

  // For a record that this access comes after.
  void rely_on(const Record& old, Span keys) const {
    CoreState* core = actor->core();
    if (access->space == Space::gm && core != nullptr && !core->doubts.empty()) {
      note_reliance(core->doubts, *this, old, keys);
    }
  }

  Conflict conflict_with(const Record& old, Span keys, Cause cause = Cause::unordered) const {
    Conflict conflict{cause, &ledger(), access->space, record, old};
    conflict.current.span = keys;
    conflict.handed_over = old.traits.of_core && actor->clock().knows(ledger().inward(old.begun));
    if (cause == Cause::unordered && old.traits.cached && old.writes() && conflict.handed_over) {
      conflict.cause = Cause::not_written_back;
    }
    const Actor& learner = actor->core() != nullptr ? actor->core()->scalar_unit : *actor;
    conflict.meeting = learner.meeting_after(ledger(), old);
    return conflict;
  }
};

}  // namespace shmsim::checker
