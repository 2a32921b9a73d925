// A function with a stack of its own, which can be left and resumed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "device/base/units.h"
#include "device/os/sparse_memory.h"

namespace shmsim {

// The registers from which a debugger can unwind a suspended one.
struct ResumePoint {
  const void* program_counter;
  const void* stack_pointer;
  const void* frame_pointer;
};

// Has AddressSanitizer, if it runs, drop its guards there.
void forget_frames(std::span<const std::byte> stack);

class Coroutine {
 public:
  // Far above the 192 KiB that a card can have: unoptimised host code and the simulator's own
  // frames live here too.
  static constexpr std::uint64_t kStackBytes = 4 * kMiB;
  static constexpr std::uint64_t kGuardBytes = 256 * kKiB;

  Coroutine();
  ~Coroutine();

  std::span<std::byte> stack() const { return {memory_.data() + kGuardBytes, kStackBytes}; }
  bool guards(const void* address) const;

  // Whatever it was doing before is dropped where it stood, without unwinding.
  void prepare(std::function<void()> body);
  bool resume();  // From the scheduler; returns whether the body has ended.
  void suspend();

 private:
  struct Contexts;

  SparseMemory memory_;
  std::function<void()> body_;
  std::unique_ptr<Contexts> contexts_;
};

}  // namespace shmsim
