// The latest writes to each word that may be a flag, with their values. They tell which other
// writes would have ended a wait.
//
// Invariant: every write that has left a log comes before the first that is in it. A word for which
// that cannot be kept has no log, and neither has one whose slot another word has taken.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "device/os/shared_lock.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

struct SignalWrite {
  enum class Kind : std::uint8_t {
    set,
    sum,    // It adds the same, whatever came before.
    other,  // An atomic whose result is known only for the order that it had.
  };

  Record record;  // In a log it owns a reference to its release.
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  Kind kind = Kind::set;
  bool follows_all = false;  // It comes after every earlier write to the word.
};

// Holds the word's slot locked. It must not be made under a lock of the shadow.
class SignalLog {
 public:
  struct alignas(64) Slot {
    SharedLock lock;
    // These three may be read without the lock.
    std::atomic<std::uint32_t> generation;
    std::atomic<std::uint32_t> rivalries;  // Writes that did not follow all.
    std::atomic<std::uint32_t> dropped;
    Span word;
    Epoch base;  // The larger write that the log starts from.
    Ref block;
    std::uint16_t first;
    std::uint16_t count;
    std::uint16_t rivals;  // Of those, the ones that did not follow all.
    std::uint16_t capacity;
  };
  using Table = std::array<Slot, 1 << 15>;

  SignalLog(Arena& arena, Table& table, Span word);
  static void prefetch(const Table& table, Span word);

  bool exists() const { return slot_.word == word_; }
  const Slot& slot() const { return slot_; }
  std::span<const SignalWrite> writes() const {
    return {arena_.at<SignalWrite>(slot_.block) + slot_.first, slot_.count};
  }

  // `has_past` if the word had writes that the log will lack.
  void restart(Epoch base, bool has_past);
  void append(const SignalWrite& write);
  void give_up();

 private:
  void drop(std::size_t count);
  void make_room();

  Arena& arena_;
  Slot& slot_;
  Span word_;
  std::lock_guard<SharedLock> held_;
};

}  // namespace shmsim::checker
