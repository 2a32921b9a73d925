// What the register instructions of one vector function cost.
//
// The unit runs them out of order, within a window. So an instruction waits for its operands, for
// room in the window, and for its turn at the arithmetic units or at UB's ports. The turns of
// loops and their addresses are the hardware's own work, but no instruction enters the window while
// a loop is being set up.
#pragma once

#include <algorithm>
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
  void start_loop();

  void compute(WorkKind kind, Registers results, Registers operands);
  // The unit's scalar helper does this, so it takes room in the window and nothing else.
  void make_mask(const void* result);
  // There is no such instruction, so this is the routine that a thread runs too.
  void divide_integers(const void* result, Registers operands);
  // `passes` are those of ub_banks.h, over blocks.
  void load(std::uint32_t passes, Registers results, Registers operands);
  void store(std::uint32_t passes, Registers operands);
  // These take passes over words.
  void gather(std::uint32_t passes, Registers results, Registers operands);
  void scatter(std::uint32_t passes, Registers operands);
  // Later accesses to UB wait for the stores so far.
  void order_after_stores() { ports_free_ = std::max(ports_free_, stored_); }

  // From the start until all instructions so far are done.
  Duration elapsed() const { return std::max(retired_, entered_); }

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
  const std::uint32_t division_instructions_;
  std::vector<Value> values_;      // The youngest last.
  std::vector<Duration> retires_;  // Of the instructions in the window, as a ring.
  std::size_t oldest_ = 0;
  bool has_looped_ = false;
  Duration entered_{};  // The window, by the youngest instruction.
  Duration units_free_{};
  Duration ports_free_{};
  Duration stored_{};
  Duration retired_{};
};

}  // namespace shmsim
