// Threads that take arithmetic off the machine's thread, while the host has CPUs to spare.
//
// They are given only work whose result is the same wherever and whenever it runs, and they touch
// no part of the machine. Nothing counts on them: whoever needs work done does what no worker has
// begun, so only work in hand is ever waited for. The first starts when there is work for it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "device/base/function_ref.h"
#include "device/order/part.h"
#include "device/workers/allowance.h"
#include "device/workers/bell.h"
#include "device/workers/cpu_supply.h"

namespace shmsim {

// Numbered tasks that run one after another, on any thread, while the machine goes on.
class alignas(64) TaskQueue {
 public:
  using Number = std::uint64_t;
  // If `has_next`, the following task has been posted, and this one may look at it.
  using Run = std::function<void(Number, bool has_next)>;

  Number end() const { return added_; }

 private:
  friend class Workers;

  bool is_ready() const { return done_ != posted_ && !is_claimed_; }

  Number added_ = 0;  // Only the machine's thread knows of those past `posted_`.
  alignas(64) std::atomic<Number> posted_ = 0;
  std::atomic<Number> done_ = 0;
  std::atomic<bool> is_claimed_ = false;
  Run run_;  // Empty while it is not open.
};

class Workers : public Part<Workers> {
 public:
  using RangeBody = FunctionRef<void(std::uint64_t first, std::uint64_t end)>;

  // With `cpus` at 0 it takes those that are spare. Otherwise it takes so many, with the machine's.
  Workers(std::uint32_t cpus, std::function<Neighbours()> neighbours)
      : fixed_cpus_(cpus), neighbours_(std::move(neighbours)) {}

  // Calls `body` for ranges that together cover [0, count) once, and start at multiples of `unit`.
  // It times the first, and if the rest would take long and no task waits for a thread, they run
  // side by side. All have run when it returns. On the machine's thread or in a task, but not
  // inside another such loop.
  void share(std::uint64_t count, std::uint64_t unit, RangeBody body);

  // ---- On the machine's thread ----
  bool are_available() { return are_available_at(WallClock::now()); }

  TaskQueue* open(TaskQueue::Run run);  // Null if all are taken.
  void close(TaskQueue& queue);         // Finishes it first.
  // Adds the task whose number is the queue's end. Workers hear of short ones with the next long
  // one.
  void post(TaskQueue& queue, bool is_long);
  // Returns when the tasks before `end` have run. It does not let other fibers run.
  void finish(TaskQueue& queue, TaskQueue::Number end);

 private:
  // The one loop that is being shared. Its owner takes pieces from the front and the others from
  // the back, so that the same bytes tend to stay with the same CPU from one loop to the next.
  struct alignas(64) SharedLoop {
    struct alignas(8) Pieces {
      std::uint32_t first;
      std::uint32_t end;
    };

    bool has_pieces() const {
      const Pieces left = unclaimed;
      return left.first != left.end;
    }

    std::atomic<bool> is_taken = false;
    std::atomic<Pieces> unclaimed = Pieces{0, 0};
    std::atomic<std::uint32_t> unfinished = 0;
    const FunctionRef<void(std::uint32_t)>* run = nullptr;  // Valid for whoever holds a piece.
  };

  // Read once. In a static, it would be locked for ever in a child that is forked meanwhile.
  struct Supply {
    std::optional<std::uint32_t> quota;
    int online;
  };

  bool are_available_at(WallClock::time_point now);
  std::uint32_t workers_wanted(WallClock::time_point now);
  void run_loop(std::uint32_t pieces, FunctionRef<void(std::uint32_t)> run);
  bool try_piece(bool from_front);
  bool try_tasks(TaskQueue& queue, TaskQueue::Number end);
  bool has_ready_queue() const;
  TaskQueue* find_ready_queue();
  [[noreturn]] void work(std::uint32_t rank);

  const std::uint32_t fixed_cpus_;
  std::function<Neighbours()> neighbours_;
  std::optional<Supply> supply_;
  Allowance allowance_;
  WallClock::time_point next_look_;
  std::uint32_t started_ = 0;
  bool can_start_more_ = true;

  alignas(64) std::atomic<std::uint32_t> allowed_ = 0;  // The workers of a lower rank may run.
  std::atomic<std::uint32_t> queues_used_ = 0;
  std::atomic<bool> were_crowded_ = false;
  Bell leave_;     // For workers that may not run.
  Bell work_;      // For those that may.
  Bell progress_;  // For whoever waits for work in another's hand.
  SharedLoop loop_;
  // Made at the first use. They last, so a worker may look at any of those used at any time.
  std::vector<TaskQueue> queues_;
};

}  // namespace shmsim
