// One core's product with its types erased: where its matrices lie, and which tiles it has.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "shmsim/ascendc/matmul/l1_steps.h"
#include "shmsim/ascendc/matmul/types.h"

namespace shmsim::ascendc::matmul {

constexpr Operand past(Operand operand, int64_t bytes) {
  operand.address += bytes;
  return operand;
}
constexpr bool in_l1(const Operand& operand) { return AscendC::PhyPosIsL1(operand.position); }
constexpr bool in_ub(const Operand& operand) { return AscendC::PhyPosIsUB(operand.position); }
constexpr bool in_gm(const Operand& operand) { return AscendC::PhyPosIsGM(operand.position); }

// A matrix or a vector that the product reads.
struct Input {
  Operand at = {};  // In GM or L1. What the program has in UB has been copied to GM.
  CubeFormat format = CubeFormat::ND;
  bool is_set = false;
  bool by_depth = false;  // Its outer axis is K.
  bool from_ub = false;
  uint32_t ub_bytes = 0;
};

// The axes of a batch that is not a plain stack of matrices.
struct BatchAxes {
  int32_t b, s, n, g, d;
};

// A or B, both seen as lines of K elements: the rows of A, and the columns of B.
struct Factor {
  Input values;
  Input scales;  // Of MX values; or the indices of a sparse B.
  ElementType type = {};
  LayoutMode layout = LayoutMode::NONE;
  bool stays_in_l1 = false;  // The program keeps it there, so the product needs no room for it.
  bool is_sparse = false;
  bool is_scalar = false;
  uint64_t scalar = 0;
  int64_t batch_stride = 0;  // Replaces the stride between its rows, within a batch.
  CopyIn copy = nullptr;

  constexpr uint32_t bits() const { return bits_of(type); }
  constexpr int64_t bytes(int64_t elements) const { return elements * bits() / 8; }
  // The elements that a line holds for so many steps of K.
  constexpr int64_t stored(int64_t depth) const { return is_sparse ? depth / 2 : depth; }
};

enum Side : uint8_t { kA, kB };

struct Shape {
  int64_t lines;
  int64_t depth;
};

struct Job {
  TCubeTiling tiling = {};  // With the shapes that the program has set since.
  int32_t c_columns = 0;    // Of the whole C, if they are not those of B.
  Factor factors[2];
  Input bias;
  Input column_scales;
  ElementType bias_type = {};
  ElementType c_type = {};
  CubeFormat c_format = CubeFormat::ND;
  LayoutMode c_layout = LayoutMode::NONE;
  Policy policy = Policy::plain;
  bool has_scale = false;
  uint64_t scale = 0;

  bool loads_whole_steps = false;
  bool allows_long_rows = false;
  bool bias_has_batches = true;
  bool yields_partial_sums = false;
  bool splits_channels = false;
  bool applies_relu = false;
  bool sets_unit_flags = false;

  CopyOut copy_out = nullptr;
  uint64_t callback_tiling = 0;
  uint64_t callback_data = 0;

  constexpr bool is_scaled() const { return policy == Policy::scaled; }
  constexpr ElementType sum_type() const {
    return is_floating(factors[kA].type) ? ElementType::float32 : ElementType::int32;
  }
  // Whether the result can only be had through a scale.
  constexpr bool needs_scale() const {
    return sum_type() == ElementType::int32 ? c_type != ElementType::int32 : bits_of(c_type) == 8;
  }
  constexpr bool takes_scale() const {
    return needs_scale() || (is_floating(factors[kA].type) && factors[kA].bits() == 8);
  }
  constexpr int64_t c_bytes(int64_t elements) const { return elements * bits_of(c_type) / 8; }

  constexpr Shape whole(Side side) const {
    return side == kA ? Shape{tiling.M, tiling.Ka} : Shape{tiling.N, tiling.Kb};
  }
  constexpr Shape own(Side side) const {
    return {side == kA ? tiling.singleCoreM : tiling.singleCoreN, tiling.singleCoreK};
  }
  constexpr Shape base(Side side) const {
    return {side == kA ? tiling.baseM : tiling.baseN, tiling.baseK};
  }
  constexpr BatchAxes axes(Side side) const {
    const TCubeTiling& t = tiling;
    if (side == kA) {
      return {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD};
    }
    return {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD};
  }
};

// ---- Strides: the elements between two rows of ND, or the rows in one panel of NZ ----

constexpr int64_t rows_of(const Factor& factor, Shape shape) {
  return factor.values.by_depth ? factor.stored(shape.depth) : shape.lines;
}
constexpr int64_t columns_of(const Factor& factor, Shape shape) {
  return factor.values.by_depth ? shape.lines : factor.stored(shape.depth);
}
constexpr int64_t stride_for(const Factor& factor, Shape shape) {
  const Input& values = factor.values;
  if (in_l1(values.at)) {
    return padded(rows_of(factor, shape),
                  values.by_depth ? square_side(factor.bits()) : kFractalSide);
  }
  if (values.format == CubeFormat::NZ) {
    return padded(rows_of(factor, shape), kFractalSide);
  }
  return padded(columns_of(factor, shape),
                values.from_ub && kArch == 3510 ? row_elements(factor.bits()) : 1);
}

// From the first byte of a matrix of that shape to its last.
constexpr int64_t span_bytes(const Factor& factor, Shape shape, int64_t stride) {
  if (factor.values.format == CubeFormat::NZ || in_l1(factor.values.at)) {
    return pieces(columns_of(factor, shape), row_elements(factor.bits())) * stride * kBlock;
  }
  return factor.bytes((rows_of(factor, shape) - 1) * stride + columns_of(factor, shape));
}

// A matrix in a core's buffer is the core's own part, with two exceptions. On dav-3510 the MDL
// schedule takes one in L1 to be whole. On dav-2201 one in UB is whole if its tensor can hold that.
constexpr int64_t stride_of(const Job& job, Side side) {
  const Factor& factor = job.factors[side];
  const int64_t whole = stride_for(factor, job.whole(side));
  const bool is_whole =
      in_l1(factor.values.at) ? kArch == 3510 && job.loads_whole_steps
      : factor.values.from_ub
          ? kArch != 3510 && span_bytes(factor, job.own(side), whole) <= factor.values.ub_bytes
          : true;
  return factor.batch_stride != 0 ? factor.batch_stride
         : is_whole               ? whole
                                  : stride_for(factor, job.own(side));
}

// In pairs of scales. Those in NZ have a row of fractals for each 16 lines.
constexpr int64_t scale_stride_of(const Job& job, Side side) {
  const Input& scales = job.factors[side].scales;
  const Shape shape = scales.from_ub || in_l1(scales.at) ? job.own(side) : job.whole(side);
  const int64_t pairs = pieces(shape.depth, kScalePairDepth);
  if (scales.format == CubeFormat::NZ) {
    return pairs;
  }
  return padded(scales.by_depth ? shape.lines : pairs, scales.from_ub ? kBlock / 2 : 1);
}

constexpr int64_t scale_span_bytes(const Job& job, Side side) {
  const Input& scales = job.factors[side].scales;
  const Shape shape = job.own(side);
  const int64_t rows = scales.format == CubeFormat::NZ ? padded(shape.lines, kFractalSide)
                       : scales.by_depth               ? pieces(shape.depth, kScalePairDepth)
                                                       : shape.lines;
  return 2 * rows * scale_stride_of(job, side);
}

// ---- Tiles ----

// Part of the core's C, and the steps of K that go into it.
struct Tile {
  int32_t row = 0, column = 0, first_k = 0;
  int32_t m = 0, n = 0, k = 0;
};

// The tiles in the order of Iterate. The axis of `iterateOrder` is walked for one step of the other
// axis at a time, and the tiles of such a step follow each other.
class Walk {
 public:
  constexpr bool advance(const Job& job, Tile& tile) {
    const TCubeTiling& t = job.tiling;
    if (t.singleCoreM <= 0 || t.singleCoreN <= 0 || t.singleCoreK <= 0) {
      return false;
    }
    const bool m_first = t.iterateOrder != 1;
    const int64_t rows = pieces(t.singleCoreM, t.baseM);
    const int64_t columns = pieces(t.singleCoreN, t.baseN);
    const int64_t parts = job.yields_partial_sums ? pieces(t.singleCoreK, t.baseK) : 1;
    const int64_t step = most(m_first ? t.stepN : t.stepM, 1);
    const int64_t band_tiles = step * (m_first ? rows : columns);
    while (next_ < rows * columns * parts) {
      const int64_t part = next_ % parts;
      const int64_t index = next_++ / parts;
      const int64_t band = index / band_tiles * step;
      const int64_t width = least(step, (m_first ? columns : rows) - band);
      const int64_t along = index % band_tiles / width;
      const int64_t across = band + index % band_tiles % width;
      const int64_t row = m_first ? along : across;
      const int64_t column = m_first ? across : along;
      if ((job.policy == Policy::upper_triangle && row > column) ||
          (job.policy == Policy::lower_triangle && row < column)) {
        continue;
      }
      tile.row = row * t.baseM;
      tile.column = column * t.baseN;
      tile.first_k = part * t.baseK;
      tile.m = least(t.baseM, t.singleCoreM - tile.row);
      tile.n = least(t.baseN, t.singleCoreN - tile.column);
      tile.k = parts == 1 ? t.singleCoreK : least(t.baseK, t.singleCoreK - tile.first_k);
      return true;
    }
    return false;
  }

 private:
  int64_t next_ = 0;
};

constexpr uint32_t count_tiles(const Job& job) {
  Walk walk;
  Tile tile;
  uint32_t count = 0;
  while (walk.advance(job, tile)) {
    ++count;
  }
  return count;
}

// ---- Batches ----

// Where the matrices of a batch lie, in elements.
struct BatchLayout {
  int64_t stride;  // Between the rows of one matrix, or 0 if they lie as those of a lone one do.
  int64_t step;    // To the next matrix of the same B.
  int64_t per_b = 0;
  int64_t b_step = 0;

  constexpr int64_t offset(int64_t index) const {
    return per_b == 0 ? index * step : index / per_b * b_step + index % per_b * step;
  }
};

constexpr BatchLayout batch_layout(LayoutMode mode, BatchAxes axes, int64_t matrix_elements) {
  const int64_t heads = int64_t{axes.n} * axes.g;
  switch (mode) {
    case LayoutMode::BSNGD:
      return {heads * axes.d, axes.d, heads, axes.s * heads * axes.d};
    case LayoutMode::SBNGD:
      return {axes.b * heads * axes.d, axes.d};
    default:
      return {0, matrix_elements};
  }
}

}  // namespace shmsim::ascendc::matmul
