#include "observers/checker/polls.h"

#include <algorithm>

namespace shmsim::checker {
namespace {

constexpr std::uint64_t kIndivisibleBytes = 512;  // Of one copy, aligned.

// A write-back takes the earlier stores to its line along.
bool lands_with(const Record& record, const Record& seen) {
  if (!seen.traits.cached) {
    return record.same_access(seen);
  }
  return record.traits.cached && record.writes() && record.begun.same_lane(seen.begun) &&
         record.begun.tick <= seen.begun.tick;
}

bool concerns_used(const Copy& copy, const Conflict& conflict) {
  return !conflict.current.span.within(conflict.other.span).within(copy.used).empty();
}

}  // namespace

void learn_from(Actor& poller, const Conflict& sighting, Site site) {
  Ledger& ledger = *sighting.ledger;
  const Record& seen = sighting.other;
  ledger.acquire(poller.clock_to_change(), seen.release);
  poller.remember({site, ledger.id(), seen.origin, seen.begun});
  if (!seen.traits.cached && seen.begun == seen.done) {
    return;  // Its release includes it.
  }
  const Span landed = seen.span.within(sighting.current.span)
                          .widened(seen.traits.cached ? kCacheLineBytes : kIndivisibleBytes);
  // Nothing of it is still on its way, so it has read its source too.
  if (seen.traits.by_engine && landed.covers(seen.whole())) {
    poller.clock_to_change().raise(ClockPatch::of(ledger.inward(seen.done)));
  }
  ledger.shadow().visit(landed, [&](Piece& piece) {
    piece.amend(
        [&](const Record& record) { return !record.traits.witnessed && lands_with(record, seen); },
        [&](Record& record) {
          record.traits.witnessed = true;
          if (record.traits.dirty) {
            record.done = ledger.outward(poller.now());
          }
        });
  });
}

template <typename Visit>
void Polls::for_each_copy(Feed feed, Visit visit) {
  for (std::uint32_t serial = std::max(feed.first, oldest_serial_); serial <= feed.last; ++serial) {
    visit(copies_[serial - oldest_serial_]);
  }
}

Feed Polls::add(Copy copy, Report report) {
  if (copies_.size() == kRemembered) {
    settle_oldest(report);
  }
  suspects_ += copy.conflicts.empty() ? 0 : 1;
  enqueue(copies_, std::move(copy));
  const auto serial = static_cast<std::uint32_t>(oldest_serial_ + copies_.size() - 1);
  return {serial, serial};
}

void Polls::use(std::uint32_t serial, Span bytes) {
  if (serial >= oldest_serial_) {
    Span& used = copies_[serial - oldest_serial_].used;
    used = used.empty() ? bytes : used.hull(bytes);
  }
}

bool Polls::is_used(std::uint32_t serial, Span bytes) const {
  return serial < oldest_serial_ || copies_[serial - oldest_serial_].used.covers(bytes);
}

bool Polls::withdraw_unused(bool all) {
  bool any = false;
  const std::size_t count = all ? copies_.size() : copies_.size() == kRemembered ? 1 : 0;
  for (std::size_t index = 0; index < count; ++index) {
    const Copy& copy = copies_[index];
    const Span whole = copy.read.span;
    const Span used = copy.used.empty() ? Span{whole.begin, whole.begin} : copy.used;
    for (const Span unused : {Span{whole.begin, used.begin}, Span{used.end, whole.end}}) {
      if (!unused.empty() && copy.ledger != nullptr && !copy.polled) {
        any = true;
        copy.ledger->shadow().visit(unused, [&](Piece& piece) {
          piece.cut([&](const Record& record) { return record.same_access(copy.read); });
        });
      }
    }
  }
  return any;
}

bool Polls::hear(const Conflict& late_write) {
  const auto copy = std::find_if(copies_.rbegin(), copies_.rend(), [&](const Copy& candidate) {
    return candidate.ledger == late_write.ledger && candidate.read.same_access(late_write.other);
  });
  if (copy == copies_.rend()) {
    return false;
  }
  const bool known = std::ranges::any_of(copy->conflicts, [&](const Conflict& conflict) {
    return conflict.current.origin == late_write.current.origin &&
           (conflict.current.span.covers(late_write.current.span) ||
            concerns_used(*copy, conflict));
  });
  if (!copy->polled && !known) {
    suspects_ += copy->conflicts.empty() ? 1 : 0;
    copy->conflicts.push_back(late_write);
  }
  return true;
}

void Polls::forward(Span target, Feed feed) {
  constexpr std::size_t kTargets = 64;
  std::erase_if(forwarded_, [&](const Forwarded& old) { return target.covers(old.target); });
  if (forwarded_.size() == kTargets) {
    forwarded_.erase(forwarded_.begin());
  }
  forwarded_.push_back({target, feed});
}

Feed Polls::forwarded_to(Span span) const {
  Feed feed;
  for (const Forwarded& forwarded : forwarded_) {
    if (forwarded.target.overlaps(span)) {
      feed.add(forwarded.feed);
    }
  }
  return feed;
}

bool Polls::confirm(Feed feed, Actor& scalar_unit, Site site,
                    FunctionRef<void(const Copy&)> confirmed) {
  bool any = false;
  for_each_copy(feed, [&](Copy& copy) {
    if (copy.polled || copy.ledger == nullptr) {
      return;
    }
    any = copy.polled = true;
    copy.ledger->shadow().visit(copy.read.span, [&](Piece& piece) {
      piece.cut([&](const Record& record) { return record.same_access(copy.read); });
    });
    for (const Conflict& conflict : copy.conflicts) {
      if (conflict.other.writes()) {
        learn_from(scalar_unit, conflict, site);
      }
    }
    confirmed(copy);
  });
  return any;
}

// A turn of a loop may leave one of its flags unexamined, so the earlier turns are forgiven too.
void Polls::forgive(Feed feed) {
  for_each_copy(feed, [&](const Copy& poll) {
    for (auto copy = copies_.rbegin(); suspects_ != 0 && copy != copies_.rend(); ++copy) {
      if (copy->site.same_code(poll.site) && copy->read.span == poll.read.span) {
        drop_conflicts(*copy);
      }
    }
  });
}

void Polls::settle(Report report) {
  while (!copies_.empty()) {
    settle_oldest(report);
  }
  forwarded_.clear();
}

void Polls::forget(const Ledger& ledger) {
  for (Copy& copy : copies_) {
    if (copy.ledger == &ledger) {
      drop_conflicts(copy);
      copy.ledger = nullptr;
    }
  }
}

void Polls::settle_oldest(Report report) {
  Copy copy = std::move(copies_.front());
  copies_.pop_front();
  ++oldest_serial_;
  for (const Conflict& conflict : copy.conflicts) {
    if (concerns_used(copy, conflict)) {
      report(conflict);
    }
  }
  drop_conflicts(copy);
}

void Polls::drop_conflicts(Copy& copy) {
  if (copy.conflicts.empty()) {
    return;
  }
  for (const Conflict& conflict : copy.conflicts) {
    copy.ledger->arena().drop(conflict.other.release);
  }
  copy.conflicts.clear();
  --suspects_;
}

}  // namespace shmsim::checker
