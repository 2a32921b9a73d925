#include "observers/checker/writes.h"

#include <algorithm>
#include <utility>

namespace shmsim::checker {
namespace {

// A poll saw the store while it was dirty, and its own core has since heard back from the poller.
// On a card neither would have got this far.
bool awaited_while_dirty(Ledger& ledger, const Record& store, const Actor& storer) {
  return store.traits.dirty && store.traits.witnessed && !store.done.same_lane(store.begun) &&
         storer.clock().knows(ledger.inward(store.done));
}

Conflict awaited(Ledger& ledger, const Record& store) {
  return {Cause::awaited_while_dirty, &ledger, Space::gm, store, store};
}

// An atomic conflicts with less than a read or a plain write does, so it cannot stand for those.
// Another core's dirty store stays until that core writes it back.
bool supersedes(const Touch& touch, const Record& old) {
  return (touch.record.traits.role == Role::write || old.traits.role == Role::atomic) &&
         (!old.traits.dirty || touch.made_own(old)) && touch.replaces(old);
}

}  // namespace

void Writes::begin(const Touch& touch) {
  if (touch.record.traits.logged) {
    flag_.emplace(touch);
  }
  if (touch.access->space == Space::gm) {
    announced_ = &touch.ledger();
    announced_->set_writing(true);
  }
  if (touch.record.traits.staged && touch.actor->is_scalar_unit()) {
    clashes_.push_back({&touch, touch.conflict_with(touch.record, touch.record.span)});
    save_bytes(clashes_.back());
  }
  const std::size_t first_clash = clashes_.size();
  touch.for_each_run([&](Span keys, std::uint64_t) {
    touch.ledger().shadow().visit(keys, [&](Piece& piece) { write(touch, piece); });
    if (touch.record.traits.cached) {
      touch.actor->core()->cache.soil(touch.ledger(), keys.widened(kCacheLineBytes));
    }
  });
  for (std::size_t index = first_clash; index < clashes_.size(); ++index) {
    save_bytes(clashes_[index]);
  }
}

void Writes::write(const Touch& touch, Piece& piece) {
  const bool in_gm = touch.access->space == Space::gm;
  const bool cached = touch.record.traits.cached;
  const Span lines = in_gm ? piece.span.widened(kCacheLineBytes) : piece.span;
  const CachedLine* line = cached ? &touch.actor->core()->cache.line(piece.span.begin, *touch.actor,
                                                                     touch.operation->site)
                                  : nullptr;
  bool touched_before = false;
  bool written_before = false;
  bool held_data = false;
  OriginId undefined_by = OriginId::none;
  for (const Record& old : piece.records()) {
    if (!old.span.overlaps(lines)) {
      continue;
    }
    if (old.span.overlaps(piece.span)) {
      touched_before = true;
      touch.ledger().arena().prefetch(old.release);
      written_before |= old.writes();
      held_data |= old.writes() && (!old.traits.staged || old.traits.clobbers);
      undefined_by = std::max(undefined_by, old.undefined_by);
      judge_overlap(touch, piece, old);
    }
    if (old.writes() && (cached || old.traits.cached) && !piece.span.covers(old.span)) {
      judge_neighbour(touch, piece, old, line);
    }
  }
  const bool first = touch.place.starts_unwritten && !written_before;
  if (touch.record.traits.role == Role::atomic && !touch.access->loose &&
      (first || undefined_by != OriginId::none)) {
    unwritten_ = {&touch, piece.span, undefined_by};
  }
  Record record = touch.record;
  if (record.traits.logged) {
    flag_->follow(piece);
  }
  if (touched_before) {
    piece.cut([&](const Record& old) { return supersedes(touch, old); });
  }
  record.traits.first = first && in_gm;
  record.traits.clobbers = record.traits.staged && held_data;
  piece.add(record);
}

void Writes::judge_overlap(const Touch& touch, const Piece& piece, const Record& old) {
  if ((old.traits.role == Role::atomic && touch.record.traits.role == Role::atomic) ||
      (!old.writes() && old.traits.signal && touch.record.traits.signal) ||
      (old.traits.glance && touch.record.traits.logged) ||
      (touch.access->scratch && old.writes() && old.traits.staged) ||
      old.strays_into(touch.record)) {
    return;
  }
  if (!touch.comes_after(old)) {
    const Conflict conflict = touch.conflict_with(old, piece.span);
    if (old.traits.may_poll) {
      touch.ledger().complain({old, conflict.current, conflict.handed_over});
    } else {
      clashes_.push_back({&touch, conflict});
    }
  } else if (touch.made_own(old) && awaited_while_dirty(touch.ledger(), old, *touch.actor)) {
    clashes_.push_back({&touch, awaited(touch.ledger(), old)});
  } else if (!old.traits.logged) {
    touch.rely_on(old, piece.span);
  }
}

// A write-back is of the whole line, as it was when it was filled.
void Writes::judge_neighbour(const Touch& touch, const Piece& piece, const Record& old,
                             const CachedLine* line) {
  if (touch.made_own(old) || old.traits.duplicate) {
    return;
  }
  if (!touch.comes_after(old)) {
    if (!old.span.overlaps(piece.span)) {
      clashes_.push_back({&touch, touch.conflict_with(old, piece.span, Cause::shared_line)});
    }
  } else if (line != nullptr && !precedes(touch.ledger(), old, *line->filled)) {
    clashes_.push_back({&touch, touch.conflict_with(old, piece.span, Cause::stale_write_back)});
    clashes_.back().conflict.filled_at = line->filled_at;
  }
}

void Writes::save_bytes(Clash& clash) {
  if (clash.common().empty()) {
    return;
  }
  clash.touch->ledger().wait_for_writer(clash.conflict.other.begun.process);
  const std::span<const std::byte> bytes = clash.touch->place.bytes(clash.common());
  clash.saved_at = saved_.size();
  saved_.insert(saved_.end(), bytes.begin(), bytes.end());
}

bool Writes::left_unchanged(const Clash& clash) const {
  if (clash.common().empty() || (clash.conflict.cause != Cause::unordered &&
                                 clash.conflict.cause != Cause::not_written_back)) {
    return false;
  }
  const std::span<const std::byte> bytes = clash.touch->place.bytes(clash.common());
  return std::ranges::equal(bytes, std::span(saved_).subspan(clash.saved_at, bytes.size()));
}

void Writes::mark_duplicates(const Clash& clash) {
  const Conflict& conflict = clash.conflict;
  conflict.ledger->shadow().visit(clash.common(), [&](Piece& piece) {
    piece.amend(
        [&](const Record& record) {
          return record.same_access(conflict.current) || record.same_access(conflict.other);
        },
        [](Record& record) { record.traits.duplicate = true; });
  });
}

// Several agents that store the same values in GM do no harm, to each other or to a reader. Nor
// does a scalar store that leaves UB as it was, such as the constant operand of many atomics.
void Writes::finish() {
  if (announced_ != nullptr) {
    std::exchange(announced_, nullptr)->set_writing(false);
  }
  if (flag_) {
    flag_->finish();
    flag_.reset();
  }
  if (const auto atomic = std::exchange(unwritten_, std::nullopt)) {
    reporter_.report_unwritten(*atomic->touch, atomic->keys, atomic->undefined_by);
  }
  if (clashes_.empty()) {
    return;
  }
  bool duplicate = false;
  for (Clash& clash : clashes_) {
    const Conflict& conflict = clash.conflict;
    if (conflict.current.same_access(conflict.other) && conflict.current.traits.staged) {
      clash.harmless = true;  // A library's operand, compared with the one before it.
      if (left_unchanged(clash)) {
        mark_duplicates(clash);
      }
    } else if (conflict.space == Space::gm && conflict.current.traits.role == Role::write &&
               conflict.other.traits.role == Role::write && left_unchanged(clash)) {
      duplicate = clash.harmless = true;
      mark_duplicates(clash);
    }
  }
  // Only a line's first finding is printed, and the step that a pending read needs cures both.
  std::ranges::partition(clashes_,
                         [](const Clash& clash) { return !clash.conflict.other.writes(); });
  for (const Clash& clash : clashes_) {
    const Conflict& conflict = clash.conflict;
    const bool excused = conflict.space == Space::gm
                             ? duplicate
                             : clash.touch->actor->is_scalar_unit() && !conflict.other.writes();
    if (!clash.harmless &&
        !(excused && (conflict.cause == Cause::shared_line || left_unchanged(clash)))) {
      reporter_.report(conflict);
    }
  }
  clashes_.clear();
  saved_.clear();
}

void Writes::write_back(Ledger& ledger, Span lines, Actor& scalar_unit) {
  const Epoch done = ledger.outward(scalar_unit.now());
  Conflicts too_late;
  ledger.shadow().visit(lines, [&](Piece& piece) {
    piece.amend(
        [&](const Record& record) { return record.traits.dirty && record.begun.same_lane(done); },
        [&](Record& store) {
          if (awaited_while_dirty(ledger, store, scalar_unit)) {
            too_late.push_back(awaited(ledger, store));
          }
          store.traits.dirty = false;
          store.done = done;
        });
  });
  for (const Conflict& conflict : too_late) {
    reporter_.report(conflict);
  }
}

}  // namespace shmsim::checker
