#include "observers/checker/waits.h"

#include <algorithm>
#include <cstring>

#include "device/core/core.h"

namespace shmsim::checker {
namespace {

constexpr std::size_t kOpenDoubts = 4;
constexpr std::size_t kClosedDoubts = 1024;
constexpr std::size_t kMostSeenSince = 32;

using Log = std::span<const SignalWrite>;

std::size_t count_known(Log writes, Ledger& ledger, const Clock& clock) {
  const auto last = std::find_if(writes.rbegin(), writes.rend(), [&](const SignalWrite& write) {
    return clock.knows(ledger.inward(write.record.begun));
  });
  return writes.rend() - last;
}

// Whether other contents would have had the same effect on the program.
bool would_do(const Touch& poll, std::uint64_t bits) {
  const std::uint64_t bytes = poll.record.span.bytes();
  if (const AwaitedCondition* condition = awaited_condition()) {
    return (*condition)(std::as_bytes(std::span(&bits, 1)).first(bytes));
  }
  std::uint64_t seen = 0;
  std::memcpy(&seen, poll.operation->value, bytes);
  return compares_true(*comparison_of(poll), bits) == compares_true(*comparison_of(poll), seen);
}

// For a sum in which writes that the waiter comes after lie among others that it does not.
bool known_writes_would_do(const Touch& poll, Log writes) {
  std::uint64_t value = writes.front().after;
  bool has_skipped = false;
  for (const SignalWrite& write : writes.subspan(1)) {
    if (write.kind != SignalWrite::Kind::sum) {
      return false;
    }
    const bool is_known = poll.actor->clock().knows(poll.ledger().inward(write.record.begun));
    value += is_known ? write.after - write.before : 0;
    has_skipped |= !is_known;
  }
  return has_skipped && poll.comes_after(writes.front().record) && would_do(poll, value);
}

// The log has all that the shadow has for the word.
bool is_whole(const SignalLog& log, const Reading& reading) {
  return log.exists() && !reading.seen.empty() &&
         std::ranges::all_of(reading.seen, [&](const Record& write) {
           return write.traits.logged || write.done == log.slot().base;
         });
}

void follow_up_to(const Touch& poll, const Reading& reading, Log writes, std::size_t last) {
  Ledger& ledger = poll.ledger();
  const Site site = poll.operation->site;
  const Log surplus = writes.subspan(last + 1);
  for (const Conflict& conflict : reading.unordered) {
    if (std::ranges::none_of(surplus, [&](const SignalWrite& write) {
          return write.record.same_access(conflict.other);
        })) {
      learn_from(*poll.actor, conflict, site);
    }
  }
  // The shadow has lost those that the surplus has replaced.
  for (std::size_t index = last + 1; !surplus.empty() && index-- > 0;) {
    const Record& write = writes[index].record;
    if (!poll.comes_after(write)) {
      learn_from(*poll.actor, {Cause::unordered, &ledger, Space::gm, poll.record, write}, site);
    }
    if (writes[index].kind == SignalWrite::Kind::set || writes[index].follows_all) {
      break;
    }
  }
}

void note_end(const Touch& poll, const Record& write, bool was_known) {
  CoreState& core = *poll.actor->core();
  if (const std::pair end(poll.record.origin, write.begun);
      std::exchange(core.last_wait, end) != end) {
    poll.ledger().note_wait({poll.ledger().outward(poll.actor->now()), poll.record.origin,
                             core.launch, was_known, write});
  }
}

// A count that must pass a higher bound has passed the lower one, so one doubt covers both waits.
bool raises_bound(const Doubt& earlier, const Doubt& later) {
  return earlier.generation == later.generation &&
         later.comparison.kind != abi::Comparison::kEqual &&
         earlier.comparison.kind == later.comparison.kind && !earlier.outcome && !later.outcome &&
         !compares_true(earlier.comparison, later.comparison.bound);
}

}  // namespace

const abi::Comparison* comparison_of(const Touch& read) {
  if (!read.actor->is_scalar_unit()) {
    return nullptr;
  }
  const abi::Comparison& comparison = read.actor->core()->core.registers().comparison;
  const bool applies = comparison.kind != abi::Comparison::kNone &&
                       comparison.bytes == read.record.span.bytes() &&
                       (read.operation->value != nullptr || awaited_condition() != nullptr);
  return applies ? &comparison : nullptr;
}

void Waits::finish_poll(const Touch& poll, const Reading& reading) {
  show_to_doubts(poll, reading);
  const bool has_condition = comparison_of(poll) != nullptr || awaited_condition() != nullptr;
  if (has_condition && poll.record.span.bytes() <= sizeof(std::uint64_t) &&
      follow_first_sufficient(poll, reading)) {
    return;
  }
  for (const Conflict& conflict : reading.unordered) {
    learn_from(*poll.actor, conflict, poll.operation->site);
  }
  if (comparison_of(poll) != nullptr && reading.seen.size() == 1) {
    note_end(poll, reading.seen.front(), reading.unordered.empty());
  }
}

bool Waits::follow_first_sufficient(const Touch& poll, const Reading& reading) {
  Actor& waiter = *poll.actor;
  std::optional<Doubt> doubt;
  {
    const SignalLog log = poll.ledger().log_of(poll.record.span);
    if (!is_whole(log, reading)) {
      return false;
    }
    const Log writes = log.writes();
    const std::size_t known = count_known(writes, poll.ledger(), waiter.clock());
    std::size_t last = std::max<std::size_t>(known, 1) - 1;
    while (last < writes.size() && !would_do(poll, writes[last].after)) {
      ++last;
    }
    if (last == writes.size()) {
      return false;
    }
    const abi::Comparison* comparison = comparison_of(poll);
    if (known != 0 && known_writes_would_do(poll, writes.first(known))) {
      if (comparison != nullptr) {
        note_end(poll, writes[known - 1].record, true);
      }
      return true;
    }
    if (comparison != nullptr) {
      doubt = begin_doubt(poll, log, compares_true(*comparison, writes[last].after), last >= known);
    }
    follow_up_to(poll, reading, writes, last);
    if (doubt) {
      order_.tick(waiter);
    }
    if (comparison != nullptr) {
      note_end(poll, writes[last].record, last < known);
    }
  }
  if (doubt) {
    open(*waiter.core(), *std::move(doubt));
  }
  return true;
}

// Empty if the wait brings no order that could be doubted.
std::optional<Doubt> Waits::begin_doubt(const Touch& poll, const SignalLog& log, bool outcome,
                                        bool learns) {
  const SignalLog::Slot& slot = log.slot();
  Doubt doubt{&poll.ledger(),
              poll.record.span,
              &slot,
              slot.generation,
              0,
              slot.dropped + slot.count,
              slot.rivalries - (slot.rivals != 0 ? 1 : 0),
              *comparison_of(poll),
              outcome,
              {},
              poll.record.origin};
  const std::vector<Doubt>& open = poll.actor->core()->doubts;
  const bool continues =
      !open.empty() && open.back().word == doubt.word && open.back().seen_since.empty() &&
      log.writes().back().kind == SignalWrite::Kind::sum && raises_bound(open.back(), doubt);
  if (!learns && !continues) {
    return std::nullopt;
  }
  doubt.before = continues ? open.back().before : poll.actor->frozen();
  doubt.first_unknown = slot.dropped + count_known(log.writes(), poll.ledger(), *doubt.before);
  return doubt;
}

void Waits::open(CoreState& core, Doubt doubt) {
  doubt.at = core.scalar_unit.now();
  doubt.after = core.scalar_unit.frozen();
  const Doubt* oldest = core.doubts.size() == kOpenDoubts ? &core.doubts.front() : nullptr;
  close_if(core,
           [&](const Doubt& earlier) { return earlier.word == doubt.word || &earlier == oldest; });
  core.doubts.push_back(std::move(doubt));
}

// What a later poll has seen is sure, even if an earlier wait had brought it by luck.
void Waits::show_to_doubts(const Touch& poll, const Reading& reading) {
  CoreState* core = poll.actor->core();
  if (core == nullptr || core->doubts.empty()) {
    return;
  }
  const bool by_engine =
      std::ranges::any_of(reading.seen, [](const Record& write) { return write.traits.by_engine; });
  close_if(*core, [&](const Doubt& doubt) {
    return doubt.word != poll.record.span ? by_engine || doubt.ledger != &poll.ledger() ||
                                                doubt.seen_since.size() > kMostSeenSince
                                          : comparison_of(poll) == nullptr;
  });
  for (Doubt& doubt : core->doubts) {
    if (doubt.word == poll.record.span) {
      doubt.is_waited_again = true;
      continue;
    }
    for (const Record& write : reading.seen) {
      if (std::ranges::find(doubt.seen_since, write.release) == doubt.seen_since.end()) {
        doubt.seen_since.push_back(doubt.ledger->arena().retain(write.release));
      }
    }
  }
}

void Waits::close(CoreState& core) {
  close_if(core, [](const Doubt&) { return true; });
}

void Waits::close_if(CoreState& core, FunctionRef<bool(const Doubt&)> chosen) {
  for (std::size_t index = core.doubts.size(); index-- > 0;) {
    if (!chosen(core.doubts[index])) {
      continue;
    }
    Doubt doubt = std::move(core.doubts[index]);
    core.doubts.erase(core.doubts.begin() + static_cast<std::ptrdiff_t>(index));
    for (const Ref seen : std::exchange(doubt.seen_since, {})) {
      doubt.ledger->arena().drop(seen);
    }
    doubt.before = doubt.after = nullptr;
    if (doubt.reliances.empty()) {
      continue;
    }
    while (!closed_.empty() && (closed_.size() == kClosedDoubts || closed_.front().is_past())) {
      review(closed_.front());
      closed_.pop_front();
    }
    review(enqueue(closed_, std::move(doubt)));
  }
}

void Waits::review() {
  for (Doubt& doubt : closed_) {
    review(doubt);
  }
}

void Waits::review(Doubt& doubt) {
  const std::uint32_t rivalries = doubt.slot->rivalries.load(std::memory_order_relaxed);
  if (std::exchange(doubt.rivalries_judged, rivalries) == rivalries) {
    return;
  }
  std::vector<std::pair<Conflict, Record>> races;
  if (const SignalLog log = doubt.ledger->log_of(doubt.word);
      log.exists() && log.slot().generation == doubt.generation) {
    std::erase_if(doubt.reliances, [&](const Conflict& reliance) {
      const SignalWrite* rival = doubt.rival_for(reliance, log);
      if (rival != nullptr) {
        races.emplace_back(reliance, rival->record);
      }
      return rival != nullptr;
    });
  }
  for (const auto& [conflict, rival] : races) {
    reporter_.report(conflict, *doubt.ledger, {{}, doubt.origin, {}, false, rival});
  }
}

void Waits::forget(const Ledger& ledger) {
  const auto concerns_it = [&](const Doubt& doubt) {
    return doubt.ledger == &ledger ||
           std::ranges::count(doubt.reliances, &ledger, &Conflict::ledger) != 0;
  };
  closed_.erase(std::remove_if(closed_.begin(), closed_.end(), concerns_it), closed_.end());
}

}  // namespace shmsim::checker
