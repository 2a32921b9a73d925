// The machine's loop, and its dealings with the other PEs of its job.
//
// In a plain run PEs go freely, and meet on the board only when all are idle: then the earliest
// poll that can give up goes on, and if there is none the job is deadlocked. No timer is part of
// that proof. When PEs take turns, the same meeting hands out every turn, in simulated-time order.
//
// A process in several jobs at once answers to the board of the first, and is a guest on the
// others.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "device/job/board.h"
#include "device/job/verdict.h"
#include "device/os/futex.h"
#include "device/os/sparse_memory.h"

namespace shmsim {

class Coordinator {
 public:
  Coordinator();

  [[noreturn]] void run();

  bool takes_turns() const { return takes_turns_; }
  Board& board() const { return *board_; }
  const std::vector<Board*>& boards() const { return joined_; }

  // Returns whether the machine now answers to this board.
  bool join(Board& board);
  void leave(Board& board);

  // A write has reached memory that a member of this board watches.
  void tell_of_write(Board& board, PeId watcher, Time time);

  // While PEs take turns: nothing more runs here until the next is handed out.
  void end_turn();

  // ---- From any thread ----
  void wake();
  void wake_for_write();
  void interrupt(int signal);  // Safe in a signal handler.

 private:
  void attend();
  bool step();
  void take_grant();
  Time turn_end() const;
  bool release_held_queue(Time fiber, Time host);

  void rest();
  Standing standing();
  bool guests_are_members() const;
  void decide();
  void answer_to(Board& board);

  // ---- In coordinator_wall.cpp ----
  static void start_watching(Board& board);
  void note_progress();
  void share_progress();
  std::chrono::nanoseconds quiet_time() const;
  std::chrono::nanoseconds time_to_next_look() const;
  void look_at_the_wall();
  void watch_for_stall();

  const bool takes_turns_;
  SparseMemory own_memory_;
  Board own_board_;
  std::atomic<Board*> board_;
  std::mutex board_change_;  // Keeps a board mapped while another thread rings it.
  std::vector<Board*> joined_;
  std::uint32_t rings_ = 0;
  Grant grant_;
  bool progressed_ = false;
  std::atomic<int> signal_ = 0;
  WallClock::time_point next_look_;
  // Once polls have had to go on without an absent host, they are not held up for long again.
  std::chrono::nanoseconds patience_ = kStallTime;
};

}  // namespace shmsim
