// Finds the polling loops that users write themselves, and parks the core that runs one.
//
// Reading an address of GM again starts a probe: every back-edge then reaches the loop hook, and
// all that the core touches is recorded. Two things can come of it.
//
// A loop is stuck when its own state, its callers' stack, the core's buffers and GM all come round
// to what they were. Only a write from elsewhere can then end it, so it parks until there is one.
//
// A loop that fetches the same unchanged bytes turn after turn, but counts or reads the clock, may
// give up by itself, or may be no poll at all. It parks too, and goes on in slices whenever no PE
// can still write earlier in simulated time.
//
// What it can miss: a loop that also waits for other cores or posts to an engine, or whose turn
// touches more than the probe can record, is never parked. It still yields, so it only costs time.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "device/base/operation.h"
#include "device/order/parking.h"
#include "shmsim/abi.h"

namespace shmsim {

class Core;

class PollDetector {
 public:
  explicit PollDetector(Core& core) : core_(core) {}

  bool is_probing() const { return probing_; }

  void note(const Operation& operation) {
    if (probing_) [[unlikely]] {
      record(operation);
      return;
    }
    for (const Access& access : operation.accesses()) {
      if (access.space == Space::gm && access.reads() && operation.pipe != Pipe::vector &&
          is_repeat(access.extent.start)) [[unlikely]] {
        suspect(operation, access);
        return;
      }
    }
  }
  // Notes a read of GM, and returns false if it needs the whole operation after all.
  bool note_unsuspected(GmAddress address) { return !probing_ && !is_repeat(raw(address)); }
  // Said before each cached read is noted.
  void note_cache_miss(bool missed) { scalar_read_missed_ = missed; }
  void note_clock_read() { ++clock_reads_; }
  // The core has done something whose effect the probe cannot see.
  void note_progress() {
    if (probing_) {
      stop();
    }
  }

  void on_turn(const abi::Loop& loop, std::uint64_t turn, std::uint64_t state, const void* callers);

  void reset();

 private:
  struct Use {
    std::uint64_t last_read = 0;  // In the count of recorded reads.
    bool stored_by_scalar = false;
  };

  // One activation of a loop.
  struct Tracked {
    const abi::Loop* loop;
    const void* callers;
    std::uint64_t turn;
    std::uint64_t first_read;  // The count of reads when it was first seen.

    // The search for a cycle, after Brent.
    std::uint64_t anchor_state;
    std::uint64_t anchor_age = 0;
    std::uint64_t anchor_life = 2;
    std::optional<std::uint64_t> anchor_fingerprint = std::nullopt;
    std::uint64_t anchor_clock_reads = 0;

    // Since its last turn.
    bool fetched_again = false;
    bool read_anew = false;
    bool scalar_read = false;
    int idle_turns = 0;

    std::optional<Time> waiting_since = std::nullopt;
  };

  bool is_repeat(std::uint64_t address) {
    const auto mixed = static_cast<std::uint32_t>(address * 0x9E3779B97F4A7C15 >> 32);
    return std::exchange(recent_[mixed >> 24], mixed) == mixed;
  }

  void suspect(const Operation& operation, const Access& access);
  void start();
  void stop();
  void give_up();
  void record(const Operation& operation);
  void record_gm(GmRange range, const Operation& operation, const Access& access, bool is_fresh);

  Tracked* follow(const abi::Loop& loop, std::uint64_t turn, std::uint64_t state,
                  const void* callers);
  bool has_come_round(Tracked& tracked, std::uint64_t state, bool& only_clock_moves);
  std::uint64_t fingerprint(const void* callers) const;
  bool refresh_watches();
  void park(Retry retry);
  void park_until_earliest(Tracked& tracked, bool only_clock_moves);

  Core& core_;
  bool probing_ = false;
  bool scalar_read_missed_ = false;
  std::array<std::uint32_t, 256> recent_{};
  std::uint32_t repeats_ignored_ = 0;
  std::uint32_t repeats_to_ignore_ = 0;
  std::uint32_t idle_hooks_ = 0;
  std::uint64_t clock_reads_ = 0;

  // The probe.
  std::uint32_t hooks_ = 0;
  std::uint64_t reads_ = 0;
  std::uint64_t recorded_bytes_ = 0;
  std::map<std::pair<GmAddress, std::uint64_t>, std::size_t> watch_index_;
  std::vector<Watch> watches_;
  std::vector<Use> uses_;  // One for each watch.
  std::set<std::tuple<Space, std::uint64_t, std::uint64_t>> local_writes_;
  std::vector<Tracked> loops_;
};

}  // namespace shmsim
