// The jobs that this process is in, and the bell that wakes its machine.
//
// The machine answers to the board of the largest, and is a guest on the others. Where that job
// holds the members of all the rest, its meetings are as good as if it were the only one.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "device/job/membership.h"
#include "device/order/part.h"

namespace shmsim {

class Jobs : public Part<Jobs> {
 public:
  Jobs();

  void add(Membership& job);
  void remove(Membership& job);
  const std::vector<Membership*>& all() const { return all_; }
  Board& board() const { return *board_; }
  // Whether the board has every process that can write to this one's memory.
  bool board_has_all_writers() const { return has_all_writers_; }
  // Whether it has every process that a host may be waiting for in another library.
  bool board_has_all_processes() const;

  std::uint32_t rings_heard() const { return rings_; }
  bool was_rung() const { return board().rings() != rings_; }
  void hear_bell() { rings_ = board().rings(); }

  // ---- From any thread ----
  void wake();
  void wake_for_write();
  std::mutex changing;  // Keeps the jobs as they are, and their boards mapped.

 private:
  void choose_home();

  SparseMemory own_memory_;
  Board own_board_;
  std::atomic<Board*> board_;
  std::vector<Membership*> all_;
  std::uint32_t rings_ = 0;
  bool has_all_writers_ = true;
};

}  // namespace shmsim
