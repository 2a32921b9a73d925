#include "observers/checker/history/signal_log.h"

#include <algorithm>
#include <bit>

namespace shmsim::checker {
namespace {

// A write keeps a clock alive. Rivals are kept longer, as they are judged some time after the wait.
constexpr std::size_t kKeptInOrder = 5;
constexpr std::size_t kKeptRivals = 64;
constexpr std::size_t kMostWrites = 1024;

std::size_t slot_index(Span word) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return word.begin / 4 * kGoldenRatio >>
         (64 - std::countr_zero(std::tuple_size_v<SignalLog::Table>));
}

}  // namespace

SignalLog::SignalLog(Arena& arena, Table& table, Span word)
    : arena_(arena), slot_(table[slot_index(word)]), word_(word), held_(slot_.lock) {}

void SignalLog::drop(std::size_t count) {
  const std::span all(arena_.at<SignalWrite>(slot_.block), slot_.count);
  for (const SignalWrite& write : all.first(count)) {
    arena_.drop(write.record.release);
  }
  std::shift_left(all.begin(), all.end(), static_cast<std::ptrdiff_t>(count));
  slot_.count -= count;
  slot_.dropped += count;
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
  if (slot_.count == slot_.capacity) {
    const std::uint16_t capacity = std::max(2, 2 * slot_.capacity);
    const Ref larger = arena_.allocate(capacity * sizeof(SignalWrite));
    if (slot_.capacity != 0) {
      std::ranges::copy(writes(), arena_.at<SignalWrite>(larger));
      arena_.free(slot_.block, slot_.capacity * sizeof(SignalWrite));
    }
    slot_.block = larger;
    slot_.capacity = capacity;
  }
  arena_.at<SignalWrite>(slot_.block)[slot_.count++] = write;
  arena_.retain(write.record.release);
  if (!write.follows_all) {
    slot_.rivalries.fetch_add(1, std::memory_order_relaxed);
    return;
  }
  const std::size_t kept =
      std::ranges::all_of(writes(), &SignalWrite::follows_all) ? kKeptInOrder : kKeptRivals;
  for (std::size_t first = slot_.count - std::min<std::size_t>(slot_.count, kept); first > 0;
       --first) {
    if (writes()[first].follows_all) {
      return drop(first);
    }
  }
}

}  // namespace shmsim::checker
