// Watches a job on the wall: when any of its PEs last did real work, and whether all still run.
#pragma once

#include "device/job/board.h"
#include "device/order/part.h"

namespace shmsim {

class Watchdog : public Part<Watchdog> {
 public:
  static void start_on(Board& board);

  void note_work() { has_worked_ = true; }
  void publish_work();

  // For a PE that only waits for others. Any other beats at every look.
  static WallTime time_to_next_beat();
  void beat();

  // Warns once of each stall. Returns whether this PE's polls must now go on without the hosts.
  bool watch_for_stall(bool has_polls);
  // How long an absent host holds back the polls that might give up without it.
  WallTime patience_with_hosts() const { return patience_; }

 private:
  bool has_worked_ = false;
  WallTime patience_ = patience::kStall;
};

}  // namespace shmsim
