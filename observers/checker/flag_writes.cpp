#include "observers/checker/flag_writes.h"

#include <cstring>

namespace shmsim::checker {
namespace {

SignalWrite::Kind kind_of(const Touch& write) {
  return write.record.traits.role != Role::atomic ? SignalWrite::Kind::set
         : write.operation->sums                  ? SignalWrite::Kind::sum
                                                  : SignalWrite::Kind::other;
}

}  // namespace

// A core flushes its data before it sets a flag, and the flag before it goes on.
bool is_lone_store(const CoreState& core, const Operation& store) {
  return core.cache.is_clean() || (store.site.callee() != nullptr && !store.via_tensor);
}

bool may_be_flag(const Touch& write) {
  const Operation& operation = *write.operation;
  const Span word = write.record.span;
  const Actor& actor = *write.actor;
  const bool is_lone = operation.signals || !actor.is_steady() ||
                       (actor.is_scalar_unit() && is_lone_store(*actor.core(), operation));
  return write.access->space == Space::gm && (word.bytes() == 4 || word.bytes() == 8) &&
         word.bytes() == write.access->extent.bytes() && word.begin % word.bytes() == 0 &&
         is_lone && operation.name[0] != '\0';
}

FlagWrite::FlagWrite(const Touch& touch)
    : touch_(touch),
      log_(touch.ledger().log_of(touch.record.span)),
      write_{touch.record, value_in_memory(), 0, kind_of(touch), true} {}

std::uint64_t FlagWrite::value_in_memory() const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, touch_.place.bytes(touch_.record.span).data(), touch_.record.span.bytes());
  return bits;
}

void FlagWrite::follow(const Piece& piece) {
  const Record* larger = nullptr;
  std::size_t writes = 0;
  bool goes_on = log_.exists();
  if (goes_on && !log_.writes().empty()) {
    touch_.ledger().arena().prefetch(log_.writes().front().record.release);  // The next to leave.
  }
  for (const Record& old : piece.records()) {
    if (!old.writes() || !old.span.overlaps(piece.span)) {
      continue;
    }
    ++writes;
    write_.follows_all &= touch_.comes_after(old);
    if (!old.traits.logged) {
      larger = &old;
      goes_on &= old.done == log_.slot().base;
    }
  }
  if (goes_on && writes != 0) {
    return;
  }
  const Epoch base = larger != nullptr ? larger->done : Epoch{};
  if (writes == 1 && larger != nullptr && larger->span.covers(piece.span) &&
      !larger->traits.dirty) {
    log_.restart(base, false);
    log_.append({*larger, write_.before, write_.before, SignalWrite::Kind::set, true});
  } else if (write_.follows_all) {
    log_.restart(base, writes != 0);
  } else {
    log_.give_up();
  }
}

void FlagWrite::finish() {
  if (!log_.exists()) {
    return;
  }
  // A store may still be in the cache.
  if (const void* stored = touch_.operation->value) {
    std::memcpy(&write_.after, stored, touch_.record.span.bytes());
  } else {
    write_.after = value_in_memory();
  }
  log_.append(write_);
}

}  // namespace shmsim::checker
