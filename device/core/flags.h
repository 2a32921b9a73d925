// The flags and locks between the pipes of one core.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "device/base/operation.h"
#include "device/order/gate.h"

namespace shmsim {

class Core;

class Flags {
 public:
  static constexpr std::uint32_t kEventIds = 8;
  static constexpr std::uint32_t kLocks = 64;

  struct Flag {
    int balance = 0;  // Sets less waits, in program order.
    // A short cut keeps its set here. It enters the gate only if the flag is next used in full.
    std::optional<Time> lone_set;
    Site last_set;
    Gate gate;
  };

  explicit Flags(Core& core) : core_(core) {}

  // Null unless the id is valid and the two pipes have used a flag before.
  Flag* find(Pipe from, Pipe to, EventId id) const {
    const auto& made = pairs_[raw(from)][raw(to)];
    return made && raw(id) < kEventIds ? &(*made)[raw(id)] : nullptr;
  }

  void set(Pipe from, Pipe to, EventId id);
  void wait(Pipe from, Pipe to, EventId id);
  void order(Pipe before, Pipe after);
  void lock(Pipe pipe, std::uint32_t id);
  void unlock(Pipe pipe, std::uint32_t id);

  void report_unused_sets();
  void reset();

 private:
  // The last flag of a pair is the one without an id.
  using Pair = std::array<Flag, kEventIds + 1>;
  struct Lock {
    Gate gate;
    std::optional<Pipe> holder;  // The last to ask for it.
  };

  Pair& pair(Pipe from, Pipe to);
  Flag& flag(Pipe from, Pipe to, EventId id);
  Lock& lock_at(std::uint32_t id);
  void signal(Pipe pipe, Gate& gate);

  Core& core_;
  std::array<std::array<std::unique_ptr<Pair>, kPipeCount>, kPipeCount> pairs_;  // From, to.
  std::vector<std::pair<Pipe, Pipe>> made_;
  std::unique_ptr<std::array<Lock, kLocks>> locks_;
};

}  // namespace shmsim
