// A cooperative thread of the machine: a core's block, a stream, an engine queue or a host call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "device/base/units.h"
#include "device/os/sparse_memory.h"

namespace shmsim {

class Agent;
class Core;
struct WaitReason;

// The registers from which a debugger can unwind a suspended fiber.
struct ResumePoint {
  const void* program_counter;
  const void* stack_pointer;
  const void* frame_pointer;
};

class Fiber {
 public:
  // Far above a card's 32 KiB: unoptimised host code and the simulator's own frames live here too.
  static constexpr std::uint64_t kStackBytes = kMiB;
  static constexpr std::uint64_t kGuardBytes = 256 * kKiB;

  enum class State : std::uint8_t { free, ready, running, blocked };

  Fiber();
  ~Fiber();

  std::span<std::byte> stack() const { return {memory_.data() + kGuardBytes, kStackBytes}; }
  bool guards(const void* address) const;

  // Whatever the fiber was doing before is dropped where it stood, without unwinding.
  void prepare(std::function<void()> body);
  bool resume();  // From the scheduler; returns whether the body has ended.
  void suspend();

  State state = State::free;
  Time time{};  // Its place in the order of ready fibers.
  const Agent* agent = nullptr;
  Core* core = nullptr;
  const WaitReason* reason = nullptr;  // While it is blocked.
  Time polling_until = Time::min();    // Up to here it only repeats the turns of a poll.

 private:
  struct Contexts;

  SparseMemory memory_;
  std::function<void()> body_;
  std::unique_ptr<Contexts> contexts_;
};

}  // namespace shmsim
