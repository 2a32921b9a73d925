// The effects of one core that have yet to be carried out.
//
// Only operations reach the cube's buffers. So one that changes nothing but those is timed and
// announced as ever, and may move its bytes later and on another thread, in the order of issue. It
// may also read the device's private GM. Any other operation first waits for those that touch its
// bytes, and so does any write to GM. Nobody can then tell, whether or not the program has races.
//
// It pays even without workers: the cores take short turns, and a long run of one core's effects
// finds its buffers in the host's caches. And most copies of factors are never made; see origins.h.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "device/base/operation.h"
#include "device/core/kept_effect.h"
#include "device/core/origins.h"
#include "device/memory/port.h"
#include "device/workers/workers.h"

namespace shmsim {

class Backlog {
 public:
  Backlog();

  // Whether the effect had better go through `run`, which may keep it.
  bool may_keep(const Operation& operation) const {
    return (queue_ != nullptr || is_long(operation)) && can_lag(operation);
  }
  // Until `run` has it, nothing is done to make way for the operation.
  void expect(const Operation* operation) { expected_ = operation; }
  void run(Core& core, const Operation& operation, Port& port, KeptEffect&& effect);

  void finish();

 private:
  friend class Backlogs;

  // The bounds of an access.
  template <typename Address>
  struct Touch {
    static Touch of(const Access& access) {
      return {static_cast<Address>(access.extent.lowest()),
              static_cast<Address>(access.extent.end()), access.space, access.writes()};
    }
    bool conflicts_with(const Touch& other) const {
      return space == other.space && low < other.end && other.low < end && (writes || other.writes);
    }

    Touch joined_with(const Touch& other) const {
      return {std::min(low, other.low), std::max(end, other.end), space, writes};
    }

    Address low = 0;
    Address end = 0;
    Space space = Space::gm;
    bool writes = false;
  };
  using LocalTouch = Touch<std::uint32_t>;
  using GmTouch = Touch<std::uint64_t>;
  struct GmRead {
    GmTouch touch;
    TaskQueue::Number task;
  };

  using LocalTouches = std::array<LocalTouch, Operation::kMaxAccesses>;
  // What the thread that runs it needs.
  struct Task {
    KeptEffect effect;
    std::array<Extent, 2> in_gm = {};  // What it is expected to read there.
  };

  // Some microseconds of the host's time. Anything less costs more to hand over than to do.
  static bool is_long(const Operation& operation) {
    return operation.pipe == Pipe::cube && operation.work.amount >= 64 * 64 * 64;
  }
  bool can_lag(const Operation& operation) const;
  bool try_open(const Port& port);
  void add(const Operation& operation, Port& port, KeptEffect&& effect);
  void post(Task task, const LocalTouches& touches, bool is_long);
  void note_gm_read(const GmTouch& touch) { gm_reads_.push_back({touch, queue_->end()}); }
  void note_origins_in(const GmTouch& touch);
  void fill_in(const LocalTouch& touch);
  void fill_in_all();
  void finish_before(TaskQueue::Number end);
  void finish_conflicts(const LocalTouch& touch);
  void finish_conflicts(const GmTouch& touch);

  const bool is_allowed_;
  const Operation* expected_ = nullptr;
  TaskQueue* queue_ = nullptr;      // From the first long operation of a block.
  TaskQueue::Number finished_ = 0;  // The tasks before it are known to be done.
  // Rings, by a task's number.
  std::vector<Task> tasks_;
  std::vector<LocalTouches> touches_;
  std::vector<GmRead> gm_reads_;  // Of the tasks from `finished_` on.
  Origins origins_;
  std::vector<GmTouch> origin_bounds_;  // Each origin lies in one. Empty if there is none.
};

// Those of all cores. Whatever changes bytes that a kept effect may touch makes way here first.
class Backlogs : public Part<Backlogs> {
 public:
  // `core` is null for an operation of a host, a stream or an engine.
  void make_way(Core* core, const Operation& operation) {
    if (!open_.empty()) [[unlikely]] {
      finish_conflicts(core, operation);
    }
  }
  // For a write to GM that no operation announces.
  void make_way(GmRange written);

  // SIMT threads write without a word, so while any run, no read of GM is kept.
  void note_threads_begin();
  void note_threads_end() { --running_threads_; }

 private:
  friend class Backlog;

  void finish_conflicts(Core* core, const Operation& operation);

  std::vector<Backlog*> open_;
  std::uint32_t running_threads_ = 0;  // In cores.
};

}  // namespace shmsim
