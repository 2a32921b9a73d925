// The effects of one core that workers have yet to carry out.
//
// Only operations reach the cube's buffers. So an operation that stays inside them is timed and
// announced as ever, but may change its bytes later and on another thread, in the order of issue.
// Any other operation first waits for those that touch its bytes.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "device/base/operation.h"
#include "device/memory/port.h"
#include "device/workers/workers.h"

namespace shmsim {

class Backlog {
 public:
  Backlog();

  // Whether the effect must go through `run`, which may keep it.
  bool may_keep(const Operation& operation) const {
    return (queue_ != nullptr || is_long(operation)) && is_allowed_ &&
           changes_only_inside(operation);
  }
  void run(const Operation& operation, Port& port, std::function<void(Port&)>&& effect);

  // Before the effect of any operation of this core, or of its partner.
  static void make_way(Core& core, const Operation& operation);
  void finish();

 private:
  // The bounds of an access.
  struct Touch {
    bool conflicts_with(const Touch& other) const {
      return space == other.space && low < other.end && other.low < end && (writes || other.writes);
    }

    std::uint32_t low = 0;
    std::uint32_t end = 0;
    Space space = Space::gm;
    bool writes = false;
  };
  struct Task {
    std::function<void(Port&)> effect;
    std::optional<Port> port;
  };

  // Some microseconds of the host's time. Anything less costs more to hand over than to do.
  static bool is_long(const Operation& operation) {
    return operation.pipe == Pipe::cube && operation.work.amount >= 64 * 64 * 64;
  }
  static bool changes_only_inside(const Operation& operation);
  static Touch touch_of(const Access& access);
  bool try_open();
  void finish_conflicts(const Touch& touch);

  const bool is_allowed_;
  TaskQueue* queue_ = nullptr;  // From the first long operation of a block.
  // Rings, by a task's number.
  std::vector<Task> tasks_;
  std::vector<std::array<Touch, Operation::kMaxAccesses>> touches_;
};

}  // namespace shmsim
