// What compiled SIMT code tells the cost model. Nothing here changes what a kernel computes.
#pragma once

#include <stdint.h>

namespace shmsim::abi {

// Straight code of a thread, counted as the source has it: a call into shmsim's headers is one
// instruction, however many the host needs for it.
struct ThreadStep {
  uint32_t runs = 0;       // Compiled code adds to it, and the library takes them away.
  uint32_t turn_bits = 0;  // The same, with shmsim_turn_bit for each run.
  uint32_t slot = 0;       // For the library's own use.
  uint32_t instructions = 0;
  uint32_t divisions = 0;  // And what else a card iterates for: roots, exponentials and logarithms.
  uint32_t functions = 0;  // Longer routines of the mathematical library,
  uint32_t periodic_functions = 0;  // and those that first reduce an angle.
  uint32_t ub_accesses = 0;
};

// Of the access to GM that a thread is making. All zeros if nothing is known.
struct ThreadAccess {
  uint8_t alignment;  // That its type promises, up to the widest access.
  bool drops_result;  // Of an atomic.
  // Of what may wait for GM, both from 1: its number among such accesses of its step, and in the
  // longest chain of them in which each needs the one before.
  uint8_t number;
  uint8_t depth;
};

// What a thread does in a loop whose turns may differ between lanes. It also enters and leaves the
// other loops inside such a one.
enum class LoopMove : uint32_t { enters, turns, leaves };

inline constexpr uint32_t kWidestThreadAccess = 8;

}  // namespace shmsim::abi

extern "C" {

extern shmsim::abi::ThreadAccess shmsim_thread_access;
// Tells the running turn of a loop from its neighbours, so that steps need no hook in each.
extern uint32_t shmsim_turn_bit;

// Called when `runs` has gone from 0 to 1.
void shmsim_note_step(shmsim::abi::ThreadStep* step);
void shmsim_note_loop_move(shmsim::abi::LoopMove move);

}  // extern "C"
