// The machine's thread: it attends to its bell, runs the earliest thing that may run, and rests.
#pragma once

#include <atomic>

#include "device/job/board.h"
#include "device/order/part.h"

namespace shmsim {

class Loop : public Part<Loop> {
 public:
  explicit Loop(WallClock::time_point process_start);

  [[noreturn]] void run();

  void interrupt(int signal);  // Safe in a signal handler.
  // The same, but only if the main thread is in a call and stays there. An interpreter's handler
  // does its work once the call has returned.
  void interrupt_if_stuck(int signal);
  // From now on the device works only during host calls, so that the process's exit does not cut
  // the machine off in the middle of what it shares with its peers.
  void halt() { is_halted_ = true; }

 private:
  void attend();
  void heed_put_off_signal();
  static bool step();
  void rest();
  static Standing standing();
  static void meet();
  WallTime time_to_next_look() const;
  void look_at_the_wall();

  const std::uint32_t cpus_;
  WallClock::time_point deadline_ = WallClock::time_point::max();  // Of --timeout.
  WallClock::time_point next_look_;
  std::atomic<int> signal_ = 0;
  std::atomic<int> put_off_signal_ = 0;
  WallClock::time_point put_off_until_ = WallClock::time_point::max();
  bool is_halted_ = false;
};

}  // namespace shmsim
