// A second form of an element-wise thread function, which runs one stage for the lanes of a warp.
//
// The function has at most one loop, and its addresses are linear in the thread's index and the
// loop's turn. So the library can tell beforehand whether any threads touch the same bytes. If none
// do, their order is no matter: they go through memory side by side and with no hooks, and the cost
// model follows from which lanes have run which pieces of code.
#pragma once

#include <stdint.h>

#include "shmsim/abi.h"
#include "shmsim/thread_abi.h"

namespace shmsim::abi {

inline constexpr uint32_t kSweepAxes = 4;  // `threadIdx.x`, `y` and `z`, and the turn.
inline constexpr uint32_t kTurnAxis = 3;
inline constexpr uint32_t kMostSweptAccesses = 64;  // Each block compares all pairs.

// A value of one block's threads.
struct PlannedValue {
  int64_t origin;
  int64_t steps[kSweepAxes];
  // Outside these it wraps round, or the like, and other values are not as planned.
  int64_t lowest;
  int64_t highest;
  uint64_t is_reached;  // 0 if no thread gets to it.
};

enum SweptAccessFlag : uint32_t {
  kSweptWrite = 1U << 0,
  kSweptInUb = 1U << 1,
  kSteersPlan = 1U << 2,      // The plan has read it, and counts on its value.
  kBehindLoopTest = 1U << 3,  // It is in the loop, and made only while there is room.
  kSameForAllLanes = 1U << 4,
};

struct SweptAccess {
  const SourceSite* site;
  ThreadAccess how;
  uint32_t bytes;
  uint32_t piece;
  uint32_t flags;
};

// Bit n stands for lane n.
using LaneSet = uint32_t;

struct SweptBlock {
  const void* arguments;
  const uint32_t (*thread_indices)[3];
  // What the threads carry from one stage to the next.
  void* common_values;
  void* own_values;
  // For the dense stage, by access: where the first thread's bytes are in this process, this turn.
  unsigned char* const* rows;
};

// Runs some lanes until they end or reach the start of a turn, and returns the latter. A turn
// stores who ran each piece of the loop. Both stages add who ran each other piece to `once`, which
// has room for all.
// Where it only matters whether any lane has run a piece, all count as having run it, so that more
// warps and turns are alike. That is so for a piece without accesses, but for the loop's first.
using SweepStage = LaneSet (*)(const SweptBlock* block, uint64_t first_thread, LaneSet lanes,
                               LaneSet* in_turn, LaneSet* once);

struct Sweep {
  // Gives the address of each access, then the room, then values that are only there for their
  // bounds. The room is above 0 if a thread passes one test: that of the loop, which it leaves
  // otherwise, or without a loop any that stands before all accesses that differ between threads.
  void (*plan)(const void* arguments, PlannedValue* values);
  SweepStage start;
  SweepStage turn;  // Null without a loop.
  // Stands in for `turn`, or else for `start`, in the host's vectors. It is for a whole warp whose
  // lanes all have room, and whose bytes in each access follow each other. May be null.
  SweepStage dense;
  // Both in the order in which a thread can reach them.
  const ThreadStep* pieces;
  const SweptAccess* accesses;
  uint32_t piece_count;
  uint32_t first_loop_piece;
  uint32_t loop_piece_count;
  uint32_t access_count;
  uint32_t value_count;
  uint32_t common_bytes;
  uint32_t own_bytes;           // Of each thread.
  uint32_t turn_calls_library;  // If not, it may run on any thread.
  // What the first form does in its loop.
  uint32_t turn_cost;  // Of the core's budget.
  uint32_t loop_flags;
  uint32_t notes_loop_moves;
};

}  // namespace shmsim::abi

extern "C" {

// The first thread of a block offers this as it starts. If true, it must return at once.
bool shmsim_offer_sweep(const shmsim::abi::Sweep* sweep, const void* arguments);

// A plan cannot tell whether threads will make a load. This gives the address itself if a sweep may
// read 8 bytes there, and else that of zeros.
const void* shmsim_plannable(const void* address);

}  // extern "C"
