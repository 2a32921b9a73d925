#include "observers/checker/reads.h"

#include <algorithm>
#include <utility>

namespace shmsim::checker {
namespace {

void add_gap(std::vector<Gap>& gaps, const Gap& gap) {
  Gap* last = gaps.empty() ? nullptr : &gaps.back();
  if (last != nullptr && last->keys.end == gap.keys.begin &&
      last->offset + last->keys.bytes() == gap.offset && last->undefined_by == gap.undefined_by) {
    last->keys.end = gap.keys.end;
  } else {
    gaps.push_back(gap);
  }
}

void find_gaps(const Piece& piece, std::uint64_t offset, std::vector<Gap>& gaps) {
  static std::vector<const Record*> writes;
  writes.clear();
  for (const Record& record : piece.records()) {
    if (record.writes() && record.span.overlaps(piece.span)) {
      writes.push_back(&record);
    }
  }
  std::ranges::sort(writes, {}, [](const Record* write) { return write->span.begin; });
  std::uint64_t next = piece.span.begin;
  const auto advance = [&](std::uint64_t end, bool is_gap, OriginId undefined_by) {
    end = std::min(end, piece.span.end);
    if (is_gap && next < end) {
      add_gap(gaps, {{next, end}, offset + (next - piece.span.begin), undefined_by});
    }
    next = std::max(next, end);
  };
  for (const Record* write : writes) {
    advance(write->span.begin, true, OriginId::none);
    advance(write->span.end, write->undefined_by != OriginId::none, write->undefined_by);
  }
  advance(piece.span.end, true, OriginId::none);
}

// Of several writes that stored the same values, a read needs to follow only one; and a poll can
// count on only one.
bool stands_in_for(const Touch& touch, const Piece& piece, const Record& duplicate, bool is_poll) {
  return std::ranges::any_of(piece.records(), [&](const Record& twin) {
    return twin.traits.duplicate && twin.span.covers(duplicate.span.within(piece.span)) &&
           (touch.comes_after(twin) || (is_poll && &twin > &duplicate));
  });
}

void judge_write(const Touch& touch, const Piece& piece, const Record& write,
                 const CachedLine* line, bool is_poll, Reading& reading) {
  if (touch.record.strays_into(write)) {
    return;
  }
  if (write.traits.clobbers && !touch.record.traits.staged && !touch.access->loose) {
    reading.stale.push_back(touch.conflict_with(write, piece.span, Cause::clobbered));
  } else if (touch.comes_after(write)) {
    if (!is_poll && !write.traits.duplicate) {
      touch.rely_on(write, piece.span);
    }
    if (line != nullptr && !touch.made_own(write) &&
        !precedes(touch.ledger(), write, *line->filled) && !write.traits.duplicate) {
      reading.stale.push_back(touch.conflict_with(write, piece.span, Cause::stale_read));
      reading.stale.back().filled_at = line->filled_at;
    }
  } else if (!write.traits.duplicate ||
             !(write.traits.staged || stands_in_for(touch, piece, write, is_poll))) {
    reading.unordered.push_back(touch.conflict_with(write, piece.span));
    touch.ledger().arena().retain(write.release);
  }
}

}  // namespace

void Reading::clear() {
  unordered.clear();
  stale.clear();
  gaps.clear();
  seen.clear();
  bytes = defined_until = 0;
  feed = {};
}

bool Reading::blind() const {
  std::uint64_t unsure = 0;
  for (const Gap& gap : gaps) {
    unsure += gap.keys.bytes();
  }
  for (const Conflict& conflict : unordered) {
    if (conflict.other.traits.first) {
      unsure += conflict.other.span.within(conflict.current.span).bytes();
    }
  }
  return unsure != 0 && unsure >= bytes;
}

void read(const Touch& touch, Span keys, std::uint64_t offset, const CachedLine* line, bool is_poll,
          Reading& reading) {
  reading.bytes += keys.bytes();
  touch.ledger().shadow().visit(keys, [&](Piece& piece) {
    bool defined = false;
    bool read_before = false;
    for (const Record& old : piece.records()) {
      if (!old.span.overlaps(piece.span)) {
        continue;
      }
      if (old.writes()) {
        if (old.span.covers(piece.span) && old.undefined_by == OriginId::none) {
          defined = true;
          reading.defined_until = old.span.end;
        }
        reading.feed.add(old.feed);
        if (is_poll) {
          touch.ledger().arena().prefetch(old.release, sizeof(ClockPatches));
        }
        judge_write(touch, piece, old, line, is_poll, reading);
        if (is_poll) {
          touch.ledger().arena().retain(reading.seen.emplace_back(old).release);
        }
      } else {
        read_before = true;
      }
    }
    if (!defined && touch.place.starts_unwritten) {
      find_gaps(piece, offset + (piece.span.begin - keys.begin), reading.gaps);
    }
    if (is_poll) {
      return;
    }
    if (read_before) {
      // A copy that proves to be a poll is erased, and must not take another line's read with it.
      piece.cut([&](const Record& old) {
        return !old.writes() && touch.replaces(old) &&
               (!touch.record.traits.may_poll || old.origin == touch.record.origin);
      });
    }
    piece.add(touch.record);
  });
}

bool takes_delivery(const Touch& download) {
  bool takes = false;
  download.ledger().shadow().visit(download.record.span, [&](Piece& piece) {
    takes = takes || std::ranges::any_of(piece.records(), [&](const Record& write) {
              const auto has_taken = [&](const Record& read) {
                return !read.writes() && !read.traits.of_core && read.span.overlaps(write.span);
              };
              return write.writes() && !write.traits.logged && write.span.overlaps(piece.span) &&
                     write.begun.process != download.ledger().self() &&
                     download.comes_after(write) &&
                     std::ranges::none_of(piece.records(), has_taken);
            });
  });
  return takes;
}

}  // namespace shmsim::checker
