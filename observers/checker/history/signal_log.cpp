#include "observers/checker/history/signal_log.h"

#include <algorithm>
#include <bit>

namespace shmsim::checker {
namespace {

// A write keeps a clock alive. Rivals are kept longer, as they are judged some time after the wait.
constexpr std::size_t kKeptInOrder = 5;
constexpr std::size_t kKeptRivals = 64;
constexpr std::size_t kMostWrites = 1024;

// The signals of neighbouring cores lie in neighbouring lines, and get neighbouring slots.
std::size_t slot_index(Span word) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  constexpr std::size_t kSlots = std::tuple_size_v<SignalLog::Table>;
  constexpr std::uint64_t kLinesTogether = 64;
  const std::uint64_t line = word.begin / kCacheLineBytes % kLinesTogether;
  const std::uint64_t rest = word.begin - line * kCacheLineBytes;
  return ((rest / 4 * kGoldenRatio >> (64 - std::countr_zero(kSlots))) + line) % kSlots;
}

}  // namespace

SignalLog::SignalLog(Arena& arena, Table& table, Span word)
    : arena_(arena), slot_(table[slot_index(word)]), word_(word), held_(slot_.lock) {
  arena_.prefetch(slot_.block, std::min<std::size_t>(slot_.capacity, 8) * sizeof(SignalWrite));
}

void SignalLog::prefetch(const Table& table, Span word) {
  __builtin_prefetch(&table[slot_index(word)], 1);
}

void SignalLog::drop(std::size_t count) {
  for (const SignalWrite& write : writes().first(count)) {
    arena_.drop(write.record.release);
    slot_.rivals -= write.follows_all ? 0 : 1;
  }
  slot_.first += count;
  slot_.count -= count;
  slot_.dropped.store(slot_.dropped + count, std::memory_order_relaxed);
}

void SignalLog::make_room() {
  if (slot_.first != 0) {
    std::ranges::copy(writes(), arena_.at<SignalWrite>(slot_.block));
    slot_.first = 0;
    return;
  }
  const std::uint16_t capacity = std::max(2, 2 * slot_.capacity);
  const Ref block = arena_.allocate(capacity * sizeof(SignalWrite));
  std::ranges::copy(writes(), arena_.at<SignalWrite>(block));
  if (slot_.capacity != 0) {
    arena_.free(slot_.block, slot_.capacity * sizeof(SignalWrite));
  }
  slot_.block = block;
  slot_.capacity = capacity;
}

void SignalLog::give_up() {
  if (exists()) {
    drop(slot_.count);
    slot_.word = {};
  }
}

void SignalLog::restart(Epoch base, bool has_past) {
  drop(slot_.count);
  ++slot_.generation;
  slot_.dropped = has_past ? 1 : 0;
  slot_.word = word_;
  slot_.base = base;
}

void SignalLog::append(const SignalWrite& write) {
  if (slot_.count == kMostWrites) {
    return give_up();
  }
  if (slot_.first + slot_.count == slot_.capacity) {
    make_room();
  }
  arena_.at<SignalWrite>(slot_.block)[slot_.first + slot_.count++] = write;
  arena_.retain(write.record.release);
  if (!write.follows_all) {
    ++slot_.rivals;
    slot_.rivalries.fetch_add(1, std::memory_order_relaxed);
    return;
  }
  const std::size_t kept = slot_.rivals == 0 ? kKeptInOrder : kKeptRivals;
  for (std::size_t first = slot_.count - std::min<std::size_t>(slot_.count, kept); first > 0;
       --first) {
    if (writes()[first].follows_all) {
      return drop(first);
    }
  }
}

}  // namespace shmsim::checker
