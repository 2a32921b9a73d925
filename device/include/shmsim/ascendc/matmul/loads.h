// The way of a block of A or B: from GM into L1, where it is NZ, and from there into L0.
#pragma once

#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/ascendc/layout_copy.h"
#include "shmsim/ascendc/matmul/calls.h"
#include "shmsim/ascendc/matmul/job.h"

namespace shmsim::ascendc::matmul {

inline constexpr int64_t kFractal = kFractalSide * kBlock;  // Bytes.
inline constexpr int64_t kBytesPerIndexByte = 4;            // Of a sparse B.

// Lines of a factor, and steps of K.
struct Block {
  int32_t line, first_k;
  int32_t lines, depth;
};

// Where a block starts in L1, with the strides of what it is part of.
struct InL1 {
  Operand values;
  int64_t panel_rows;
  Operand scales;
  int64_t scale_stride;
};

constexpr Operand at(AscendC::TPosition position, int64_t address) {
  return {static_cast<uint64_t>(address), 0, position, false};
}

// A scaled Mmad takes K in whole pairs of scales.
constexpr int64_t multiplied_depth(const Job& job, int64_t depth) {
  return job.is_scaled() ? padded(depth, kScalePairDepth) : depth;
}

constexpr int64_t panel_rows_for(const Job& job, const Factor& factor, const Block& block) {
  return factor.values.by_depth
             ? padded(multiplied_depth(job, block.depth), square_side(factor.bits()))
             : padded(block.lines, kFractalSide);
}

// Of an element in NZ, which must start a row of a fractal.
__aicore__ inline int64_t nz_offset(const Factor& factor, int64_t line, int64_t k,
                                    int64_t panel_rows) {
  const int64_t column = columns_of(factor, {line, k});
  const int64_t width = row_elements(factor.bits());
  if (column % width != 0) {
    refuse(
        "has a Matmul tiling whose base block cuts a fractal: it starts at column {}, and "
        "fractals of this type have {} columns",
        column, width);
  }
  return (column / width * panel_rows + rows_of(factor, {line, k})) * kBlock;
}

// ---- From GM ----

__aicore__ inline void copy_rows_to_nz(Operand to, Operand from, int64_t rows, int64_t columns,
                                       int64_t stride, int64_t panel_rows, uint8_t element_bytes,
                                       bool column_major = false) {
  copy_to_nz(to, from,
             {AscendC::Nd2NzParams(1, rows, columns, 0, stride, panel_rows, 1, 0), element_bytes,
              column_major, false});
}

// Reads no byte beyond the last element, and fills the last block with zeros.
__aicore__ inline void copy_vector(Operand to, Operand from, int64_t count, uint8_t element_bytes) {
  copy_rows_to_nz(to, from, 1, count, count, 1, element_bytes);
}

__aicore__ inline void copy_panels(Operand to, Operand from, int64_t panels, int64_t blocks,
                                   int64_t source_stride, int64_t target_stride) {
  copy_blocks(to, from,
              {static_cast<uint32_t>(panels), static_cast<uint32_t>(blocks), source_stride - blocks,
               target_stride - blocks});
}

// Apart, so that only this function pays for calling into the program.
__attribute__((noinline)) __aicore__ inline void fetch_by_callback(const Job& job, Side side,
                                                                   const Block& block, Operand to) {
  const Factor& factor = job.factors[side];
  const Shape base = job.base(side);
  const AscendC::LocalTensor<int8_t> tensor(
      side == kA ? AscendC::TPosition::A1 : AscendC::TPosition::B1, to.address,
      block_bytes(base.lines, base.depth, factor.bits(), factor.values.by_depth));
  const auto* gm = reinterpret_cast<const __gm__ void*>(factor.values.at.address);
  const int line = block.line / base.lines;
  const int k = block.first_k / base.depth;
  if (side == kA) {
    factor.copy(tensor, gm, line, k, block.lines, block.depth, job.callback_tiling,
                job.callback_data);
  } else {
    factor.copy(tensor, gm, k, line, block.depth, block.lines, job.callback_tiling,
                job.callback_data);
  }
}

__aicore__ inline void fetch_values(const Job& job, Side side, const Block& block, Operand to) {
  const Factor& factor = job.factors[side];
  const int64_t depth = multiplied_depth(job, block.depth);
  if (factor.is_scalar || depth != block.depth) {
    const int64_t bytes = block_bytes(block.lines, depth, factor.bits(), factor.values.by_depth);
    fill_tiles(to, AscendC::InitConstValueParams<uint64_t>(1, bytes / kBlock, 0, factor.scalar),
               most(factor.bytes(1), 2));
    order_pipe(PIPE_MTE2);
  }
  if (factor.is_scalar) {
    return;
  }
  if (factor.copy != nullptr) {
    return fetch_by_callback(job, side, block, to);
  }
  const int64_t stride = stride_of(job, side);
  const int64_t panel_rows = panel_rows_for(job, factor, block);
  const int64_t rows = rows_of(factor, {block.lines, block.depth});
  const int64_t columns = columns_of(factor, {block.lines, block.depth});
  if (factor.values.format == CubeFormat::NZ) {
    return copy_panels(to,
                       past(factor.values.at, nz_offset(factor, block.line, block.first_k, stride)),
                       pieces(columns, row_elements(factor.bits())), rows, stride, panel_rows);
  }
  const Shape start = {block.line, block.first_k};
  const Operand from = past(
      factor.values.at, factor.bytes(rows_of(factor, start) * stride + columns_of(factor, start)));
  // Elements of 4 bits move in pairs.
  const int64_t size = most(factor.bytes(1), 1);
  const int64_t row_step = factor.bytes(stride);
  const int64_t rows_at_once = job.allows_long_rows && row_step / size > UINT16_MAX ? 1 : rows;
  for (int64_t row = 0; row < rows; row += rows_at_once) {
    copy_rows_to_nz(past(to, row * kBlock), past(from, row * row_step), rows_at_once,
                    factor.bytes(columns) / size, row_step / size, panel_rows, size);
  }
}

// A pair of scales moves as one element of 16 bits.
__aicore__ inline void fetch_scales(const Job& job, Side side, const Block& block, Operand to) {
  const Input& scales = job.factors[side].scales;
  const int64_t stride = scale_stride_of(job, side);
  const int64_t first = block.first_k / kScalePairDepth;
  const int64_t pairs = pieces(block.depth, kScalePairDepth);
  if (scales.format == CubeFormat::NZ) {
    copy_panels(to, past(scales.at, (block.line / kFractalSide * stride + first) * kBlock),
                pieces(block.lines, kFractalSide), pairs, stride, pairs);
    return;
  }
  const int64_t start = scales.by_depth ? first * stride + block.line : block.line * stride + first;
  copy_rows_to_nz(to, past(scales.at, 2 * start), pairs, block.lines, stride, pairs, 2,
                  !scales.by_depth);
}

// The indices are NZ like their matrix, in a quarter of its bytes.
__aicore__ inline void fetch_indices(const Job& job, const Block& block, Operand to) {
  const Factor& factor = job.factors[kB];
  const int64_t whole_rows = padded(job.tiling.N, kFractalSide);
  const int64_t blocks = padded(block.lines, kFractalSide) / kBytesPerIndexByte;
  const int64_t start = nz_offset(factor, block.line, block.first_k, whole_rows);
  copy_panels(to, past(factor.scales.at, start / kBytesPerIndexByte),
              pieces(factor.stored(block.depth), kBlock), blocks, whole_rows / kBytesPerIndexByte,
              blocks);
}

// ---- Into L0 ----

// A block's fractals there, and the fractals from one to the next along each axis.
struct InL0 {
  Operand at;
  int64_t tiles;
  int64_t steps;
  int64_t tile_stride;
  int64_t step_stride;
};

__aicore__ inline void load_lines(const InL0& to, const InL1& from, uint32_t bits) {
  const int64_t panel = from.panel_rows / kFractalSide;
  if constexpr (kArch == 3510) {
    return load_matrix(
        to.at, from.values,
        AscendC::LoadData2DParamsV2(0, 0, to.tiles, to.steps, panel, to.tiles, false, 0), bits);
  }
  if (to.tiles <= to.steps) {
    for (int64_t tile = 0; tile < to.tiles; ++tile) {
      load_tiles(past(to.at, tile * to.tile_stride * kFractal), past(from.values, tile * kFractal),
                 AscendC::LoadData2DParams(0, to.steps, panel, 0, to.step_stride - 1, false, 0),
                 bits);
    }
    return;
  }
  for (int64_t step = 0; step < to.steps; ++step) {
    load_tiles(past(to.at, step * to.step_stride * kFractal),
               past(from.values, step * panel * kFractal),
               AscendC::LoadData2DParams(0, to.tiles, 1, 0, to.tile_stride - 1, false, 0), bits);
  }
}

// `count` squares' worth of lines, from square `first` on.
__aicore__ inline void load_turned(const InL0& to, const InL1& from, uint32_t bits, int64_t first,
                                   int64_t count) {
  const int64_t tiles_per_square = square_side(bits) / kFractalSide;
  const int64_t panels_per_square = square_side(bits) / row_elements(bits);
  const int64_t squares_deep = pieces(to.steps, panels_per_square);
  const auto target = [&](int64_t square) {
    return past(to.at, square * tiles_per_square * to.tile_stride * kFractal);
  };
  const auto source = [&](int64_t square) {
    return past(from.values, square * panels_per_square * from.panel_rows * kBlock);
  };
  if constexpr (kArch == 3510) {
    return load_matrix(target(first), source(first),
                       AscendC::LoadData2DParamsV2(
                           0, 0, squares_deep * tiles_per_square, count * panels_per_square,
                           from.panel_rows / kFractalSide, to.tiles, true, 0),
                       bits);
  }
  if (bits == 16 && count > squares_deep) {
    for (int64_t step = 0; step < squares_deep; ++step) {
      load_tiles(past(target(first), step * to.step_stride * kFractal),
                 past(source(first), step * kFractal),
                 AscendC::LoadData2DParams(0, count, from.panel_rows / kFractalSide, 0,
                                           to.tile_stride - 1, true, 0),
                 bits);
    }
    return;
  }
  for (int64_t square = first; square < first + count; ++square) {
    load_squares(target(square), source(square),
                 AscendC::LoadData2dTransposeParams(0, squares_deep, 1, to.step_stride - 1,
                                                    to.tile_stride - 1),
                 bits);
  }
}

// On dav-2201 only the unfolding of an image transposes floats that lie in NZ.
__aicore__ inline void load_turned_floats(const InL0& to, const InL1& from) {
  const uint64_t lines = to.tiles * kFractalSide;
  const uint64_t depth = padded(to.steps * row_elements(32), kFractalSide);
  AscendC::LoadData3DParamsV2Pro params;
  params.channelSize = lines;
  params.enTranspose = true;
  params.extConfig = depth << 16 | lines;
  set_feature_map(AscendC::FmatrixMode::FMATRIX_LEFT, {1, static_cast<uint16_t>(from.panel_rows)});
  load_image(to.at, from.values, params, 32);
}

__aicore__ inline void load_block(const Job& job, Side side, const Block& block, Operand target,
                                  const InL1& from) {
  const Factor& factor = job.factors[side];
  const uint32_t bits = factor.bits();
  const int64_t depth = factor.stored(multiplied_depth(job, block.depth));
  const int64_t tiles = pieces(block.lines, kFractalSide);
  const int64_t steps = pieces(depth, row_elements(bits));
  const bool is_zz = side == kA && kArch != 3510;
  const InL0 to = {target, tiles, steps, is_zz ? steps : 1, is_zz ? 1 : tiles};
  if (factor.is_sparse) {
    for (int64_t step = 0; step < steps; ++step) {
      const int64_t offset = step * from.panel_rows * kBlock;
      load_sparse(past(target, step * tiles * kFractal), past(from.values, offset),
                  past(from.scales, offset / kBytesPerIndexByte),
                  AscendC::LoadData2DParams(0, tiles, 1, 0, 0, false, 0));
    }
  } else if (!factor.values.by_depth) {
    load_lines(to, from, bits);
  } else if (bits == 32 && kArch != 3510) {
    load_turned_floats(to, from);
  } else {
    // A last square that the lines do not fill spills over the next step, so it goes first.
    const int64_t whole = tiles * kFractalSide / square_side(bits);
    if (whole * square_side(bits) < block.lines) {
      load_turned(to, from, bits, whole, 1);
      order_pipe(PIPE_MTE1);
    }
    load_turned(to, from, bits, 0, whole);
  }
  if (job.is_scaled()) {
    const int64_t pairs = depth / kScalePairDepth;
    load_scales(target, from.scales,
                AscendC::LoadData2DMxParams(0, 0, tiles, pairs, from.scale_stride, pairs));
  }
}

}  // namespace shmsim::ascendc::matmul
