// The cube core's side of a product: it keeps blocks in L1, multiplies them tile by tile, and
// orders the pipes that share each buffer.
//
// Every buffer has a lock, which each pipe holds while it uses the buffer. The pipes thus overlap
// as far as there are buffers, and nothing is left to wait for when a product ends.
#pragma once

#include "shmsim/ascendc/matmul/layout.h"
#include "shmsim/ascendc/matmul/results.h"

namespace shmsim::ascendc::matmul {

// Lets whatever comes next use any of the cube core's buffers.
__aicore__ inline void settle_buffers() {
  order(PIPE_FIX, PIPE_M);
  order(PIPE_M, PIPE_MTE1);
  order(PIPE_MTE1, PIPE_MTE2);
}

// Calls of a batch: `loops` times, so many matrices of A and of B.
struct Batches {
  int32_t a = 1;
  int32_t b = 1;
  int32_t loops = 1;
  int64_t a_step = 0;  // In elements, if the matrices are not where their layout has them.
  int64_t b_step = 0;

  constexpr int64_t products() const { return most(a, b); }
};

// A C with no G axis is the sum over that of the factors.
constexpr int64_t products_per_sum(const Job& job, const Batches& batches) {
  const int64_t groups = most(job.tiling.ALayoutInfoG, job.tiling.BLayoutInfoG);
  const bool sums = job.tiling.CLayoutInfoG == 1 && job.c_layout != LayoutMode::NORMAL;
  return sums ? most(least(groups, batches.products()), 1) : 1;
}

constexpr BatchLayout c_batch_layout(const Job& job, const Target& target) {
  const TCubeTiling& t = job.tiling;
  Target lone;
  lone.sequential = true;
  return batch_layout(
      target.sequential ? LayoutMode::NORMAL : job.c_layout,
      {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
      placement_of(job, {0, 0, 0, t.singleCoreM, t.singleCoreN, 0}, lone).end);
}

class Engine {
 public:
  // Before the tiles of a job, and again if another engine may have run since. `is_new` says that
  // what L1 holds of the factors is out of date.
  __aicore__ void resume(const Job& job, bool is_new) {
    const bool changed_hands = claim_buffers(this);
    if (!is_new && !changed_hands) {
      return;
    }
    const Layout layout = reserve_l1(job);
    if (changed_hands || !is_laid_out(layout)) {
      settle_buffers();
    }
    layout_ = layout;
    for (Cache& cache : caches_) {
      cache.filled = 0;
    }
  }

  __aicore__ void multiply(const Job& job, const Tile& tile, bool accumulates) {
    sums_half_ = (sums_half_ + (accumulates ? 0 : 1)) % layout_.l0c_halves;
    take(PIPE_M, lock(kSumsLocks + sums_half_));
    multiply_into(job, tile, accumulates, sums(), 0);
    give(PIPE_M, lock(kSumsLocks + sums_half_));
  }

  // The program moves such a tile out itself.
  __aicore__ void multiply_into(const Job& job, const Tile& tile, bool accumulates, Operand sums,
                                uint8_t last_unit_flag) {
    const int32_t end = tile.first_k + tile.k;
    for (int32_t k = tile.first_k; k < end; k += job.tiling.baseK) {
      const int32_t depth = least(job.tiling.baseK, end - k);
      const bool starts = k == tile.first_k && !accumulates;
      const bool adds_bias = starts && job.bias.is_set;
      l0_half_ = (l0_half_ + 1) % layout_.l0_halves;
      const Operand a = at(AscendC::TPosition::A2, l0_half_ * ASC_L0A_SIZE / 2);
      const Operand b = at(AscendC::TPosition::B2, l0_half_ * ASC_L0B_SIZE / 2);
      take(PIPE_MTE1, lock(kL0Locks + l0_half_));
      load(job, kA, {tile.row, k, tile.m, depth}, a);
      load(job, kB, {tile.column, k, tile.n, depth}, b);
      give(PIPE_MTE1, lock(kL0Locks + l0_half_));

      // With one row, Mmad would take A for a plain vector.
      AscendC::MmadParams params(most(tile.m, 2), tile.n, multiplied_depth(job, depth), 0,
                                 adds_bias, starts && !adds_bias);
      params.unitFlag = last_unit_flag == 0 || k + depth == end ? last_unit_flag : kKeepsUnit;
      params.kDirectionAlign = job.factors[kA].values.by_depth;
      const MmadForm form = job.is_scaled()             ? MmadForm::scaled
                            : job.factors[kB].is_sparse ? MmadForm::sparse
                                                        : MmadForm::dense;
      if (adds_bias) {
        load_bias_table(job, tile);
        take(PIPE_M, lock(kBiasTableLock));
      }
      take(PIPE_M, lock(kL0Locks + l0_half_));
      multiply_matrices({form,
                         {sums, job.sum_type()},
                         {a, job.factors[kA].type},
                         {b, job.factors[kB].type},
                         params,
                         0});
      order_pipe(PIPE_M);
      give(PIPE_M, lock(kL0Locks + l0_half_));
      if (adds_bias) {
        give(PIPE_M, lock(kBiasTableLock));
      }
    }
  }

  // The tile that was multiplied last.
  __aicore__ void write(const Job& job, const Tile& tile, const Target& target) {
    const bool has_scales = job.takes_scale() && job.column_scales.is_set;
    Sums from = {sums(), padded(tile.m, kFractalSide), {}};
    if (has_scales) {
      from.scales = bring_columns(job.column_scales, tile, sizeof(uint64_t), layout_.column_scales,
                                  kScalesLock);
      take(PIPE_FIX, lock(kScalesLock));
    }
    if (in_l1(target.at)) {
      order(PIPE_MTE1, PIPE_FIX);
    }
    take(PIPE_FIX, lock(kSumsLocks + sums_half_));
    write_tile(job, tile, from, target);
    give(PIPE_FIX, lock(kSumsLocks + sums_half_));
    if (in_l1(target.at)) {
      order(PIPE_FIX, PIPE_MTE1);
    }
    if (has_scales) {
      give(PIPE_FIX, lock(kScalesLock));
    }
  }

  // Sequential tiles follow each other with no gap. Calls `written` after each.
  template <typename Written>
  __aicore__ void run(const Job& job, Target target, Written written) {
    Walk walk;
    for (Tile tile; walk.advance(job, tile);) {
      multiply(job, tile, false);
      write(job, tile, target);
      written();
      if (target.sequential) {
        const int64_t bytes = job.c_bytes(placement_of(job, tile, target).end);
        target.at.address += bytes;
        target.second_address += bytes;
      }
    }
  }

  // One call of a batch.
  __aicore__ void run_batch(const Job& job, const Target& target, const Batches& batches,
                            int64_t loop, bool accumulates) {
    const BatchLayout c = c_batch_layout(job, target);
    const int64_t summed = products_per_sum(job, batches);
    const int64_t results = batches.products() / summed;
    Job one = job;
    one.c_columns = 0;
    Target place = target;
    place.is_local = true;
    place.sequential = false;
    place.batch_stride = c.stride;
    for (int64_t result = loop * results; result < (loop + 1) * results; ++result) {
      const int64_t column = result * job.tiling.singleCoreN;
      one.bias.at =
          past(job.bias.at, job.bias_has_batches ? column * bits_of(job.bias_type) / 8 : 0);
      place.at = past(target.at, job.c_bytes(c.offset(result)));
      Walk walk;
      for (Tile tile; walk.advance(job, tile);) {
        for (int64_t product = result * summed; product < (result + 1) * summed; ++product) {
          choose(one, job, kA, product * batches.a / batches.products(), batches.a_step);
          choose(one, job, kB, product * batches.b / batches.products(), batches.b_step);
          multiply(one, tile, accumulates || product != result * summed);
        }
        write(one, tile, place);
      }
    }
  }

 private:
  // Each slot of L1 has a lock, and these follow.
  static constexpr int32_t kL0Locks = 2 * kMostSlots;
  static constexpr int32_t kSumsLocks = kL0Locks + 2;
  static constexpr int32_t kBiasLock = kSumsLocks + 2;
  static constexpr int32_t kBiasTableLock = kBiasLock + 1;
  static constexpr int32_t kScalesLock = kBiasTableLock + 1;
  static constexpr uint8_t kKeepsUnit = 2;

  // What the slots of one factor hold. They are filled in turn.
  struct Cache {
    struct Content {
      uint64_t matrix = 0;
      int32_t line = 0;
      int32_t first_k = 0;
    };

    Content contents[kMostSlots];
    uint32_t filled = 0;  // A bit for each slot.
    int32_t newest = 0;
  };

  static constexpr Lock lock(int32_t index) { return static_cast<Lock>(index); }

  __aicore__ Operand sums() const {
    return at(AscendC::TPosition::CO1, sums_half_ * ASC_L0C_SIZE / 2);
  }

  __aicore__ bool is_laid_out(const Layout& layout) const {
    const auto same = [&](Side side) {
      const Slots& old = layout_.slots[side];
      const Slots& now = layout.slots[side];
      return old.start == now.start && old.count == now.count && old.bytes == now.bytes;
    };
    return same(kA) && same(kB) && layout.column_scales == layout_.column_scales &&
           layout.l0_halves == layout_.l0_halves && layout.l0c_halves == layout_.l0c_halves;
  }

  // Makes `one` the product with that matrix of the batch.
  __aicore__ static void choose(Job& one, const Job& job, Side side, int64_t index, int64_t step) {
    const Factor& factor = job.factors[side];
    const int64_t own_stride = stride_for(factor, job.own(side));
    const bool is_nz = factor.values.format == CubeFormat::NZ || in_l1(factor.values.at);
    const int64_t elements =
        own_stride * (is_nz ? padded(columns_of(factor, job.own(side)), row_elements(factor.bits()))
                            : rows_of(factor, job.own(side)));
    const BatchLayout layout = batch_layout(factor.layout, job.axes(side), elements);
    one.factors[side].batch_stride = layout.stride != 0 ? layout.stride : own_stride;
    one.factors[side].values.at =
        past(factor.values.at, factor.bytes(step != 0 ? index * step : layout.offset(index)));
  }

  // The slot that holds the copy, after fetching it if none does.
  __aicore__ int32_t slot_with(const Job& job, Side side, const Block& copy) {
    const Factor& factor = job.factors[side];
    const Slots& slots = layout_.slots[side];
    Cache& cache = caches_[side];
    for (int32_t slot = 0; slot < slots.count; ++slot) {
      const Cache::Content& held = cache.contents[slot];
      if ((cache.filled >> slot & 1) != 0 && held.first_k == copy.first_k &&
          held.line == copy.line && held.matrix == factor.values.at.address) {
        return slot;
      }
    }
    const int32_t slot = cache.newest = (cache.newest + 1) % slots.count;
    cache.contents[slot] = {factor.values.at.address, copy.line, copy.first_k};
    cache.filled |= 1U << slot;
    const Operand to = at(AscendC::TPosition::A1, slots.start + slot * slots.bytes);
    take(PIPE_MTE2, lock(side * kMostSlots + slot));
    if (!in_l1(factor.values.at)) {
      fetch_values(job, side, copy, to);
    }
    if (factor.is_sparse) {
      fetch_indices(job, copy, past(to, slots.value_bytes));
    } else if (job.is_scaled() && !in_l1(factor.scales.at)) {
      fetch_scales(job, side, copy, past(to, slots.value_bytes));
    }
    give(PIPE_MTE2, lock(side * kMostSlots + slot));
    return slot;
  }

  __aicore__ void load(const Job& job, Side side, const Block& block, Operand to) {
    const Factor& factor = job.factors[side];
    const Slots& slots = layout_.slots[side];
    const int32_t skipped = block.first_k % slots.depth;
    Block copy = {block.line, block.first_k - skipped, block.lines, 0};
    copy.depth = least(slots.depth, job.tiling.singleCoreK - copy.first_k);
    const int32_t slot = slot_with(job, side, copy);
    const Operand start = at(AscendC::TPosition::A1, slots.start + slot * slots.bytes);

    InL1 from = {start, panel_rows_for(job, factor, copy), past(start, slots.value_bytes),
                 pieces(copy.depth, kScalePairDepth)};
    int64_t offset = 0;
    if (in_l1(factor.values.at)) {
      from.values = factor.values.at;
      from.panel_rows = stride_of(job, side);
      offset = nz_offset(factor, block.line, block.first_k, from.panel_rows);
    } else {
      offset = nz_offset(factor, 0, skipped, from.panel_rows);
    }
    from.values.address += offset;
    if (factor.is_sparse) {
      from.scales.address += offset / kBytesPerIndexByte;
    } else if (in_l1(factor.scales.at)) {
      from.scale_stride = scale_stride_of(job, side);
      from.scales = past(factor.scales.at, (block.line / kFractalSide * from.scale_stride +
                                            block.first_k / kScalePairDepth) *
                                               kBlock);
    } else {
      from.scales.address += skipped / kScalePairDepth * kBlock;
    }
    take(PIPE_MTE1, lock(side * kMostSlots + slot));
    load_block(job, side, block, to, from);
    give(PIPE_MTE1, lock(side * kMostSlots + slot));
  }

  // Returns where L1 has the tile's part of a vector with one element for each column.
  __aicore__ static Operand bring_columns(const Input& vector, const Tile& tile,
                                          uint8_t element_bytes, int32_t room, int32_t its_lock) {
    const Operand from = past(vector.at, tile.column * element_bytes);
    if (in_l1(from)) {
      return from;
    }
    const Operand to = at(AscendC::TPosition::C1, room);
    take(PIPE_MTE2, lock(its_lock));
    copy_vector(to, from, tile.n * element_bytes / 2, 2);
    give(PIPE_MTE2, lock(its_lock));
    return to;
  }

  __aicore__ void load_bias_table(const Job& job, const Tile& tile) const {
    constexpr int64_t kUnit = kArch == 3510 ? kBlock : 2 * kBlock;
    const uint8_t size = bits_of(job.bias_type) / 8;
    const Operand from = bring_columns(job.bias, tile, size, layout_.bias, kBiasLock);
    const Operand table = at(AscendC::TPosition::C2, 0);
    const Bursts bursts = {1, static_cast<uint32_t>(pieces(tile.n * size, kUnit)), 0, 0};
    take(PIPE_MTE1, lock(kBiasLock));
    take(PIPE_MTE1, lock(kBiasTableLock));
    size == 2 ? load_bias(table, from, job.bias_type, bursts) : copy_blocks(table, from, bursts);
    give(PIPE_MTE1, lock(kBiasTableLock));
    give(PIPE_MTE1, lock(kBiasLock));
  }

  Layout layout_;
  Cache caches_[2];
  int32_t l0_half_ = 0;
  int32_t sums_half_ = 0;
};

}  // namespace shmsim::ascendc::matmul
