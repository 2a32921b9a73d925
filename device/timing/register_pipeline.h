// What the register instructions of one vector function cost.
//
// The unit runs them out of order, within a window. So an instruction waits for its operands, for
// room in the window, and for its turn at the arithmetic units or at UB's ports. Loops and
// addresses are the hardware's own work, and cost nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "device/base/operation.h"
#include "device/timing/chip.h"
#include "device/timing/figures.h"

namespace shmsim {

class RegisterPipeline {
 public:
  // A register is known by the address of its variable; null stands for none.
  using Registers = std::initializer_list<const void*>;

  explicit RegisterPipeline(const Chip& chip);

  void start();

  void compute(WorkKind kind, Registers results, Registers operands);
  // `passes` are those of ub_banks.h, over blocks.
  void load(std::uint32_t passes, Registers results, Registers operands);
  void store(std::uint32_t passes, Registers operands);
  // These take passes over words.
  void gather(std::uint32_t passes, Registers results, Registers operands);
  void scatter(std::uint32_t passes, Registers operands);
  // Later accesses to UB wait for the stores so far.
  void order_after_stores() { ports_free_ = std::max(ports_free_, stored_); }

  // From the start until all instructions so far are done.
  Duration elapsed() const { return retired_; }

 private:
  struct Value {
    const void* variable;
    Duration ready;
  };

  Duration run(Duration& unit_free, Duration busy, Duration latency, Registers results,
               Registers operands);
  Value* find(const void* variable);

  const RegisterFigures& figures_;
  const Duration half_cycle_;
  const Duration word_pass_;
  std::vector<Value> values_;      // The youngest last.
  std::vector<Duration> retires_;  // Of the instructions in the window, as a ring.
  std::size_t oldest_ = 0;
  Duration units_free_{};
  Duration ports_free_{};
  Duration stored_{};
  Duration retired_{};
};

}  // namespace shmsim
