// How a product divides the cube core's buffers, and the limits that its tiling must keep.
#pragma once

#include "shmsim/ascendc/matmul/loads.h"

namespace shmsim::ascendc::matmul {

inline constexpr int32_t kMostSlots = 12;

// The room of one factor in L1. A slot takes one copy: a base block of lines, for `depth` steps of
// K, with their scales or indices behind them.
struct Slots {
  int32_t start = 0;
  int32_t count = 0;
  int32_t depth = 0;
  int32_t value_bytes = 0;
  int32_t bytes = 0;

  constexpr int32_t end() const { return start + count * bytes; }
};

struct Layout {
  Slots slots[2];
  int32_t bias = 0;
  int32_t column_scales = 0;
  int32_t end = 0;
  int32_t l0_halves = 1;  // 2 if the next block can be loaded while one is multiplied.
  int32_t l0c_halves = 1;
};

// Programs edit some fields of the host's tiling, and count on the vendor's choice of the others.
// So the product goes on with fewer buffers where it can.
__aicore__ inline void check_room(const char* text, int64_t bytes, int64_t buffers, int64_t room) {
  if (bytes > room) {
    refuse(text, bytes * most(buffers, 1), room);
  }
  if (bytes * buffers > room) {
    complain(text, bytes * buffers, room);
  }
}

__aicore__ inline void check_tiling(const Job& job) {
  const TCubeTiling& t = job.tiling;
  if (least(least(t.baseM, t.baseN), t.baseK) <= 0) {
    refuse("uses a Matmul that has no tiling, or one whose baseM, baseN or baseK is not positive");
  }
  if (least(least(t.depthA1, t.depthB1), least(t.stepKa, t.stepKb)) <= 0) {
    refuse("has a Matmul tiling whose depthA1, depthB1, stepKa or stepKb is not positive");
  }
  if ((t.baseM % kFractalSide != 0 && t.baseM < t.singleCoreM) ||
      (t.baseN % kFractalSide != 0 && t.baseN < t.singleCoreN)) {
    refuse("has a Matmul tiling with a baseM of {} and a baseN of {}; they must be multiples of 16",
           t.baseM, t.baseN);
  }
  if (job.is_scaled() && t.baseK % kScalePairDepth != 0) {
    refuse("has an MX Matmul tiling with a baseK of {}; it must be a multiple of 64", t.baseK);
  }
  const Factor& a = job.factors[kA];
  const Factor& b = job.factors[kB];
  const int64_t a_bytes = a.bytes(int64_t{t.baseM} * t.baseK);
  const int64_t b_bytes = b.bytes(t.baseN * b.stored(t.baseK));
  const int64_t c_bytes = sizeof(float) * t.baseM * t.baseN;
  check_room("has a Matmul tiling whose baseM, baseK and dbL0A need {} bytes of L0A, which has {}",
             a_bytes, t.dbL0A, ASC_L0A_SIZE);
  check_room("has a Matmul tiling whose baseN, baseK and dbL0B need {} bytes of L0B, which has {}",
             b_bytes, t.dbL0B, ASC_L0B_SIZE);
  check_room("has a Matmul tiling whose baseM, baseN and dbL0C need {} bytes of L0C, which has {}",
             c_bytes, t.dbL0C, ASC_L0C_SIZE);
  const int64_t l1_bytes =
      (a.stays_in_l1 ? 0 : a_bytes * t.depthA1) + (b.stays_in_l1 ? 0 : b_bytes * t.depthB1);
  if (l1_bytes > AscendC::Impl::L1_SIZE) {
    complain("has a Matmul tiling whose depthA1 and depthB1 need {} bytes of L1, which has {}",
             l1_bytes, AscendC::Impl::L1_SIZE);
  }
}

// `blocks` is how many base blocks the factor may keep.
constexpr Slots slots_for(const Job& job, Side side, int32_t start, int64_t blocks) {
  const Factor& factor = job.factors[side];
  const Shape base = job.base(side);
  const int64_t step = side == kA ? job.tiling.stepKa : job.tiling.stepKb;
  // With fewer blocks than the tiling counts on, two short copies overlap where one long cannot.
  const int64_t depth = side == kA ? job.tiling.depthA1 : job.tiling.depthB1;
  const int64_t longest = blocks < depth ? most(blocks / 2, 1) : blocks;
  const int64_t per_copy = factor.copy != nullptr  ? 1
                           : job.loads_whole_steps ? least(step, longest)
                                                   : pieces(blocks, kMostSlots);
  Slots slots;
  slots.start = start;
  slots.count = least(blocks / per_copy, kMostSlots);
  slots.depth = per_copy * base.depth;
  slots.value_bytes = factor.stays_in_l1 ? 0
                                         : block_bytes(base.lines, factor.stored(slots.depth),
                                                       factor.bits(), factor.values.by_depth);
  slots.bytes = slots.value_bytes + (job.is_scaled()    ? scale_bytes(base.lines, slots.depth)
                                     : factor.is_sparse ? slots.value_bytes / kBytesPerIndexByte
                                                        : 0);
  return slots;
}

// Keeps fewer blocks than the tiling allows where padding, or the program's own buffers, leave no
// room for them.
constexpr Layout layout_for(const Job& job, Region room) {
  const TCubeTiling& t = job.tiling;
  const int64_t columns = padded(t.baseN, 2 * kFractalSide);
  Layout layout;
  for (int64_t a_blocks = t.depthA1, b_blocks = t.depthB1;;) {
    layout.slots[kA] = slots_for(job, kA, room.start, a_blocks);
    layout.slots[kB] = slots_for(job, kB, layout.slots[kA].end(), b_blocks);
    layout.bias = layout.slots[kB].end();
    layout.column_scales = layout.bias + (t.isBias != 0 ? columns * sizeof(float) : 0);
    layout.end = layout.column_scales + (job.takes_scale() ? columns * sizeof(uint64_t) : 0);
    if (layout.end - room.start <= room.bytes || a_blocks * b_blocks == 1) {
      break;
    }
    int64_t& larger = a_blocks > b_blocks ? a_blocks : b_blocks;
    larger = pieces(larger, 2);
  }
  int64_t l0_bytes = 0;
  for (const Side side : {kA, kB}) {
    const Factor& factor = job.factors[side];
    l0_bytes = most(l0_bytes, block_bytes(job.base(side).lines, factor.stored(t.baseK),
                                          factor.bits(), factor.values.by_depth));
  }
  const int64_t sum_bytes =
      sizeof(float) * padded(t.baseM, kFractalSide) * padded(t.baseN, kFractalSide);
  layout.l0_halves = 2 * l0_bytes <= int64_t{ASC_L0A_SIZE} ? 2 : 1;
  layout.l0c_halves = 2 * sum_bytes <= int64_t{ASC_L0C_SIZE} ? 2 : 1;
  return layout;
}

// Takes from the TPipe what the product needs and has not got.
__aicore__ inline Layout reserve_l1(const Job& job) {
  const Region room = shared_l1(layout_for(job, {0, UINT32_MAX}).end);
  const Layout layout = layout_for(job, room);
  if (layout.end - room.start > room.bytes) {
    refuse("needs {} bytes of L1 for a Matmul, and its other buffers leave {}",
           layout.end - room.start, room.bytes);
  }
  return layout;
}

}  // namespace shmsim::ascendc::matmul
