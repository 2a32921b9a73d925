// Who goes on when every PE of a job is idle.
//
// In a plain run PEs go freely, and meet on the board only then: the earliest poll that can give up
// goes on, and if there is none the job is deadlocked. No timer is part of that proof. When PEs
// take turns, the same meeting hands out every turn, in simulated-time order.
#pragma once

#include "device/job/board.h"
#include "device/order/part.h"

namespace shmsim {

class Turns : public Part<Turns> {
 public:
  explicit Turns(bool are_taken) : are_taken_(are_taken) {}

  bool are_taken() const { return are_taken_; }
  Time limit() const { return are_taken_ ? grant_.until : kNever; }
  bool may_retry() const { return grant_.may_retry; }

  void take_grant();
  // In a plain run, real work may write what the polls of other PEs wait for.
  void note_work() { grant_.may_retry = grant_.may_retry && are_taken_; }
  // While PEs take turns, nothing more runs here until the next is handed out.
  void end();

  // A write has reached memory that a member of this board watches.
  void tell_of_write(Board& board, PeId watcher, Time time);

  // Holds the meeting, if all are idle. Returns whether it has proved that nobody can move.
  bool meet() const;
  // For a PE that finds them idle as it looks at the wall, which it does once in an `interval`.
  static bool is_time_to_meet(WallTime interval);

 private:
  const bool are_taken_;
  Grant grant_;
};

}  // namespace shmsim
