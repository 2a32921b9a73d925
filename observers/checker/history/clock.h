// Vector clocks for a job with thousands of agents.
//
// A lane is a sequence of work whose ticks only rise; a clock holds, for each lane of each process,
// the last tick known to be complete. Most order stays inside one core, so a clock keeps its own
// core's lanes inline, and shares the rest copy-on-write: a table with one row for each process.
// Copying a clock, or joining two of one core, then takes constant time. Between barriers a core
// hears of few others, so their lanes are kept as patches, and the table stays shared.
#pragma once

#include <array>
#include <boost/pool/pool_alloc.hpp>
#include <boost/smart_ptr/local_shared_ptr.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "device/base/units.h"
#include "observers/checker/history/arena.h"

namespace shmsim::checker {

// Clocks and their parts are made at every step, and only on the machine's thread.
template <typename Value>
using Pooled = boost::fast_pool_allocator<Value, boost::default_user_allocator_new_delete,
                                          boost::details::pool::null_mutex, 64, 64>;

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
  std::vector<Tick> ticks;
  NodeCache published = {};
  NodeCache covers = {};  // A node that was found to add nothing to it.
};

// The lanes of one other agent or core.
struct ClockPatch {
  ProcessIndex process;
  Lane first;
  Lane width;
  std::array<Tick, kLanesPerCore> all_ticks;

  std::span<const Tick> ticks() const { return {all_ticks.data(), width}; }
};

struct ClockPatches {
  static constexpr std::size_t kMost = 12;

  std::size_t count = 0;
  std::array<ClockPatch, kMost> all;
};

struct ClockTable {
  std::vector<std::shared_ptr<ClockRow>> rows;  // Null where nothing is known.
  std::uint64_t version = 0;                    // No two contents have the same.
  std::array<std::uint64_t, 2> includes{};      // Versions that were found to add nothing to it.
  NodeCache published;
};

class Clock {
 public:
  bool knows(Epoch epoch) const {
    const Lane own = epoch.lane - first_;
    const bool inline_lane = epoch.process == ProcessIndex::self && own < width_;
    return inline_lane ? epoch.tick <= own_[own]
                       : epoch.tick <= in_table(epoch.process, epoch.lane) || is_in_patch(epoch);
  }

  // Chooses the lanes of this process that are kept inline.
  void move_to(Lane first, Lane width);
  Tick own(Lane lane) const { return own_[lane - first_]; }
  void set_own(Lane lane, Tick tick) { own_[lane - first_] = tick; }

  void join(const Clock& other);
  // Joins the ticks of one agent or core.
  void raise(ProcessIndex process, Lane first, std::span<const Tick> ticks);
  // Joins a whole row that is a node of an arena.
  void raise(ProcessIndex process, Arena& arena, Ref row);

  Lane first_own_lane() const { return first_; }
  std::span<const Tick> own_ticks() const { return {own_.data(), width_}; }
  ClockTable* table() const { return table_.get(); }  // Null if it is empty.
  std::span<const ClockPatch> patches() const {
    return patches_ ? std::span<const ClockPatch>(patches_->all.data(), patches_->count)
                    : std::span<const ClockPatch>();
  }

 private:
  bool is_in_patch(Epoch epoch) const;
  bool has_news(ProcessIndex process, Lane first, std::span<const Tick> ticks) const;
  void patch(ProcessIndex process, Lane first, std::span<const Tick> ticks);
  void join_patches(const Clock& other);
  void fold_patches();
  Tick in_table(ProcessIndex process, Lane lane) const {
    const ClockRow* found = row(process);
    return found != nullptr && lane < found->ticks.size() ? found->ticks[lane] : 0;
  }
  ClockRow* row(ProcessIndex process) const {
    return table_ && raw(process) < table_->rows.size() ? table_->rows[raw(process)].get()
                                                        : nullptr;
  }

  std::shared_ptr<ClockRow>& row_to_change(ProcessIndex process);
  void merge(ProcessIndex process, Lane first, std::span<const Tick> ticks);
  void join_table(const boost::local_shared_ptr<ClockTable>& other);
  void refresh_own();

  boost::local_shared_ptr<ClockTable> table_;
  boost::local_shared_ptr<ClockPatches> patches_;
  Lane first_ = 0;
  Lane width_ = 0;
  std::array<Tick, kLanesPerCore> own_{};  // Invariant: no less than the rest has for them.
};

}  // namespace shmsim::checker
