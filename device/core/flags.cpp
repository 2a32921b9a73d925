#include "device/core/flags.h"

#include <fmt/core.h>

#include "device/core/core_parts.h"
#include "device/settings/settings.h"

namespace shmsim {

Flags::Pair& Flags::pair(Pipe from, Pipe to) {
  auto& made = pairs_[raw(from)][raw(to)];
  if (!made) {
    made = std::make_unique<Pair>();
    made_.emplace_back(from, to);
  }
  return *made;
}

Flags::Flag& Flags::flag(Pipe from, Pipe to, EventId id) {
  // What compiled code reads from a variable that nothing has set. The vendor's matmul library
  // names a flag by such a variable, and its compiler then picks an id.
  constexpr EventId kUnset{~std::uint32_t{0}};
  if (id == kUnset) {
    if (settings().check) {
      core_.report(FindingKind::uninitialized, Gravity::harmless, [] {
        return "uses event id -1, as a variable that nothing has set gives here; it is taken as 0";
      });
    }
    id = EventId{0};
  }
  if (raw(id) >= kEventIds) {
    core_.fail(FindingKind::api_misuse,
               fmt::format("uses event id {}, but a pair of pipes has only ids 0 to {}", raw(id),
                           kEventIds - 1));
  }
  Flag& chosen = pair(from, to)[raw(id)];
  if (const auto time = std::exchange(chosen.lone_set, std::nullopt)) {
    chosen.gate.set({*time, nullptr, nullptr});
  }
  return chosen;
}

Flags::Lock& Flags::lock_at(std::uint32_t id) {
  if (id >= kLocks) {
    core_.fail(FindingKind::api_misuse, fmt::format("uses mutex {}, which does not exist", id));
  }
  if (!locks_) {
    locks_ = std::make_unique<std::array<Lock, kLocks>>();
  }
  return (*locks_)[id];
}

void Flags::signal(Pipe pipe, Gate& gate) {
  core_.parts().pipes.then(pipe, [&gate](Agent& agent) { gate.set(agent.mark()); });
}

void Flags::set(Pipe from, Pipe to, EventId id) {
  Flag& chosen = flag(from, to, id);
  if (++chosen.balance > 1 &&
      !count_repeat(FindingKind::api_misuse, Gravity::fault, core_.site())) {
    report(
        FindingKind::api_misuse, Gravity::fault, core_.site(),
        fmt::format("{} sets flag {}_{} {} again before any wait for it; a flag is one bit, so a "
                    "card loses one of the sets and may hang",
                    describe(core_.agent()), name_of(from), name_of(to), raw(id)),
        {{chosen.last_set.locate(), "it was set here before"}});
  }
  chosen.last_set = core_.site();
  signal(from, chosen.gate);
}

void Flags::wait(Pipe from, Pipe to, EventId id) {
  Flag& chosen = flag(from, to, id);
  --chosen.balance;
  core_.parts().pipes.wait(
      to, {&chosen.gate, chosen.gate.take_ticket(), Edge::flag, from, "flag", raw(id)});
}

void Flags::order(Pipe before, Pipe after) {
  Gate& gate = pair(before, after).back().gate;
  signal(before, gate);
  core_.parts().pipes.wait(after,
                           {&gate, gate.take_ticket(), Edge::flag, before, "flag", kEventIds});
}

void Flags::lock(Pipe pipe, std::uint32_t id) {
  Lock& chosen = lock_at(id);
  if (chosen.holder) {
    core_.parts().pipes.wait(
        pipe, {&chosen.gate, chosen.gate.take_ticket(), Edge::flag, chosen.holder, "mutex", id});
  }
  chosen.holder = pipe;
}

void Flags::unlock(Pipe pipe, std::uint32_t id) { signal(pipe, lock_at(id).gate); }

void Flags::report_unused_sets() {
  for (const auto& [from, to] : made_) {
    for (std::uint32_t id = 0; id < kEventIds; ++id) {
      const Flag& left = pair(from, to)[id];
      if (left.balance > 0 &&
          !count_repeat(FindingKind::api_misuse, Gravity::fault, left.last_set)) {
        report(FindingKind::api_misuse, Gravity::fault, left.last_set,
               fmt::format("{} sets flag {}_{} {} and never waits for it; on a card it stays set, "
                           "and lets a wait of the next kernel through too early",
                           describe(core_.agent()), name_of(from), name_of(to), id));
      }
    }
  }
}

void Flags::reset() {
  for (const auto& [from, to] : made_) {
    pair(from, to) = {};
  }
  locks_.reset();
}

}  // namespace shmsim
