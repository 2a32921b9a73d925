// Vector clocks for a job with thousands of agents.
//
// A lane is a sequence of work whose ticks only rise; a clock holds, for each lane of each process,
// the last tick known to be complete. Most order stays inside one core, so a clock keeps its own
// core's lanes inline, and shares the rest copy-on-write: a table with one row for each process.
// Copying a clock, or joining two of one core, then takes constant time. Between barriers a core
// hears of few others, so their lanes are kept as patches, and the table stays shared.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "device/base/units.h"
#include "observers/checker/history/arena.h"
#include "observers/checker/history/pooled.h"

namespace shmsim::checker {

using Tick = std::uint32_t;
using Lane = std::uint16_t;
inline constexpr Lane kLanesPerCore = 8;

// In a clock, processes are numbered as this one met them. Each ledger has a numbering of its own.
enum class ProcessIndex : std::uint16_t { self };

struct Epoch {
  ProcessIndex process{};
  Lane lane = 0;
  Tick tick = 0;

  bool operator==(const Epoch&) const = default;
  bool same_lane(const Epoch& other) const {
    return process == other.process && lane == other.lane;
  }
};

struct ClockRow {
  std::vector<Tick> ticks;  // Of whole patches.
  NodeCache published = {};
  NodeCache covers = {};  // A node that was found to add nothing to it.
};

// What is known of the lanes of one core, or of as many agents that have one each.
struct ClockPatch {
  static ClockPatch of(Epoch epoch);
  bool has(Epoch epoch) const {
    return process == epoch.process && first == (epoch.lane & -kLanesPerCore);
  }
  bool same_lanes(const ClockPatch& other) const {
    return process == other.process && first == other.first;
  }
  Tick& at(Lane lane) { return ticks[lane % kLanesPerCore]; }
  Tick at(Lane lane) const { return ticks[lane % kLanesPerCore]; }

  ProcessIndex process;
  Lane first;  // A multiple of kLanesPerCore.
  std::array<Tick, kLanesPerCore> ticks;
};

// Tells in constant time that one part of a clock has all that another has: the pipes of a core ask
// that one after another. It holds because what a part knows only grows.
class Lineage {
 public:
  bool includes(const Lineage& other) const {
    return includes_[0] == other.version_ || includes_[1] == other.version_;
  }
  void note_included(const Lineage& other) { includes_ = {other.version_, includes_[0]}; }
  std::uint64_t version() const { return version_; }
  void note_change() { version_ = ++last_version_; }

 private:
  static inline std::uint64_t last_version_ = 0;

  std::uint64_t version_ = ++last_version_;  // No two contents have the same.
  std::array<std::uint64_t, 2> includes_{};
};

struct ClockPatches : Counted<ClockPatches> {
  static constexpr std::size_t kMost = 12;

  ClockPatches() = default;
  ClockPatches(const ClockPatches& other) : Counted(), lineage(other.lineage), count(other.count) {
    std::copy_n(other.all.begin(), count, all.begin());
  }

  Lineage lineage;
  std::size_t count = 0;
  std::array<ClockPatch, kMost> all;  // No two have the same lanes.
};

struct ClockTable : Counted<ClockTable> {
  std::vector<std::shared_ptr<ClockRow>> rows;  // Null where nothing is known.
  Lineage lineage;
  NodeCache published;
};

class Clock {
 public:
  bool knows(Epoch epoch) const {
    return own_.has(epoch) ? epoch.tick <= own_.at(epoch.lane)
                           : is_in_patch(epoch) || epoch.tick <= in_table(epoch);
  }

  // Chooses a lane of this process. It is kept inline, with the others of its patch.
  void move_to(Lane lane);
  void leave_lane();
  bool has_lane() const { return own_.first != kNoLane; }
  Tick own(Lane lane) const { return own_.at(lane); }
  void set_own(Lane lane, Tick tick) { own_.at(lane) = tick; }

  void join(const Clock& other);
  void raise(const ClockPatch& patch);
  // Joins a whole row that is a node of an arena.
  void raise(ProcessIndex process, Arena& arena, Ref row);

  const ClockPatch& own_lanes() const { return own_; }
  const Shared<ClockTable>& table() const { return table_; }  // Null if it is empty.
  void take_table(const Shared<ClockTable>& larger) {
    table_ = larger;
    refresh_own();
  }
  std::span<const ClockPatch> patches() const {
    return patches_ ? std::span<const ClockPatch>(patches_->all.data(), patches_->count)
                    : std::span<const ClockPatch>();
  }

 private:
  static constexpr Lane kNoLane = 1;  // No patch starts there.

  bool is_in_patch(Epoch epoch) const {
    for (const ClockPatch& known : patches()) {
      if (known.has(epoch)) {
        return epoch.tick <= known.at(epoch.lane);
      }
    }
    return false;
  }
  Tick in_table(Epoch epoch) const {
    const ClockRow* found = row(epoch.process);
    return found != nullptr && epoch.lane < found->ticks.size() ? found->ticks[epoch.lane] : 0;
  }
  ClockRow* row(ProcessIndex process) const {
    return table_ && raw(process) < table_->rows.size() ? table_->rows[raw(process)].get()
                                                        : nullptr;
  }

  std::size_t index_of(const ClockPatch& patch) const;  // The count of patches if it has none.
  bool is_news(const ClockPatch& patch, std::size_t index) const;
  void join_patches(const Clock& other);
  void fold_patches();
  std::shared_ptr<ClockRow>& row_to_change(ProcessIndex process);
  void merge(ProcessIndex process, Lane first, std::span<const Tick> ticks);
  void join_table(const Shared<ClockTable>& other);
  void refresh_own();

  Shared<ClockTable> table_;
  Shared<ClockPatches> patches_;
  ClockPatch own_{ProcessIndex::self, kNoLane, {}};  // Invariant: no less than the rest has.
};

// A clock as it stood at some moment.
struct FrozenClock : Clock, Counted<FrozenClock> {
  explicit FrozenClock(const Clock& clock) : Clock(clock) {}
};

}  // namespace shmsim::checker
