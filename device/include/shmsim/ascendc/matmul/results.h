// The way of a tile out of L0C: its place in C, its type, and the Fixpipe that takes it there.
#pragma once

#include "shmsim/ascendc/cube/fixpipe.h"
#include "shmsim/ascendc/matmul/loads.h"

namespace shmsim::ascendc::matmul {

inline constexpr int64_t kSumRowBytes = kFractalSide * sizeof(float);

struct Target {
  Operand at = {};
  bool is_local = false;  // It holds the core's own part of C, even if it is on its way through GM.
  bool sequential = false;  // It holds one tile.
  AtomicKind atomic = AtomicKind::none;
  uint8_t sub_block = 0;  // Whose UB it is.
  bool is_split = false;  // The second vector core gets half of each tile.
  uint64_t second_address = 0;
  int64_t batch_stride = 0;
};

// Where a tile goes in its target, in elements.
struct Placement {
  int64_t offset;
  int64_t stride;   // Between rows, columns or the panels of NZ.
  int64_t columns;  // With the padding that is written.
  int64_t end;
};

constexpr int64_t aligned_columns(const Job& job, int64_t columns) {
  return job.c_format == CubeFormat::ND_ALIGN ? padded(columns, row_elements(bits_of(job.c_type)))
                                              : columns;
}

constexpr Placement placement_of(const Job& job, Tile tile, const Target& target) {
  const TCubeTiling& t = job.tiling;
  int64_t rows = target.is_local ? t.singleCoreM : t.M;
  int64_t columns = job.c_columns != 0 ? job.c_columns : target.is_local ? t.singleCoreN : t.N;
  if (target.is_split && job.policy == Policy::split_n) {
    columns = pieces(columns, 2);
  } else if (target.is_split) {
    rows = pieces(rows, 2);
  }
  if (target.sequential) {
    tile.row = tile.column = 0;
    rows = tile.m;
    columns = tile.n;
  }
  if (job.c_format == CubeFormat::COLUMN_MAJOR) {
    const int64_t offset = tile.column * rows + tile.row;
    return {offset, rows, tile.n, offset + (tile.n - 1) * rows + tile.m};
  }
  if (job.c_format == CubeFormat::NZ) {
    const int64_t width = bits_of(job.c_type) == 8 ? 32 : job.splits_channels ? 8 : 16;
    const int64_t stride = width * (in_l1(target.at) ? padded(rows, kFractalSide) : rows);
    const int64_t offset = tile.column / width * stride + tile.row * width;
    return {offset, stride, tile.n, offset + (pieces(tile.n, width) - 1) * stride + tile.m * width};
  }
  const int64_t stride =
      target.batch_stride != 0 ? target.batch_stride : aligned_columns(job, columns);
  const int64_t offset = tile.row * stride + tile.column;
  const int64_t written = least(aligned_columns(job, tile.n), padded(tile.n, kFractalSide));
  return {offset, stride, written, offset + (tile.m - 1) * stride + aligned_columns(job, tile.n)};
}

constexpr QuantMode_t quant_mode_of(const Job& job) {
  const bool from_float = job.sum_type() == ElementType::float32;
  const bool scales =
      job.needs_scale() || (job.takes_scale() && (job.has_scale || job.column_scales.is_set));
  QuantMode_t mode = NoQuant;
  switch (job.c_type) {
    case ElementType::float16:
      mode = !scales ? F322F16 : from_float ? QF322F16_PRE : DEQF16;
      break;
    case ElementType::bfloat16:
      mode = !scales ? F322BF16 : from_float ? QF322BF16_PRE : QS322BF16_PRE;
      break;
    case ElementType::int8:
    case ElementType::uint8:
      mode = from_float ? QF322B8_PRE : REQ8;
      break;
    case ElementType::float8_e4m3:
      mode = QF322FP8_PRE;
      break;
    case ElementType::hifloat8:
      mode = QF322HIF8_PRE;
      break;
    default:
      mode = scales ? QF322F32_PRE : NoQuant;
  }
  return scales && job.column_scales.is_set ? static_cast<QuantMode_t>(mode + 1) : mode;
}

// A tile in L0C, and the scales of its columns in L1.
struct Sums {
  Operand at;
  int64_t panel_rows;
  Operand scales;
};

// Apart, so that only this function pays for calling into the program.
__attribute__((noinline)) __aicore__ inline void write_by_callback(const Job& job, const Tile& tile,
                                                                   const Sums& sums, Operand to,
                                                                   int64_t stride) {
  AscendC::DataCopyOutParams params;
  params.cBurstNum = pieces(tile.n, kFractalSide);
  params.burstLen = tile.m * kSumRowBytes / kBlock;
  params.srcStride = (sums.panel_rows - tile.m) * kSumRowBytes / kBlock;
  params.dstStride = job.c_format == CubeFormat::NZ ? job.c_bytes(stride) / kBlock : stride;
  params.oriNSize = tile.n;
  params.quantScalar = job.scale;
  params.cbufWorkspaceAddr = sums.scales.address;
  const AscendC::LocalTensor<int8_t> tensor(AscendC::TPosition::CO1, sums.at.address,
                                            params.cBurstNum * sums.panel_rows * kSumRowBytes);
  job.copy_out(reinterpret_cast<const __gm__ void*>(to.address), tensor, &params,
               job.callback_tiling, job.callback_data);
}

__aicore__ inline void write_part(const Job& job, const Tile& tile, const Sums& sums,
                                  const Target& target) {
  const Placement place = placement_of(job, tile, target);
  const Operand to = past(target.at, job.c_bytes(place.offset));
  if (job.copy_out != nullptr) {
    return write_by_callback(job, tile, sums, to, place.stride);
  }
  FixpipeCall call = {{to, job.c_type},
                      {sums.at, job.sum_type()},
                      job.c_format == CubeFormat::NZ             ? AscendC::CO2Layout::NZ
                      : job.c_format == CubeFormat::COLUMN_MAJOR ? AscendC::CO2Layout::COLUMN_MAJOR
                                                                 : AscendC::CO2Layout::ROW_MAJOR,
                      {}};
  call.shape.nSize = place.columns;
  call.shape.mSize = tile.m;
  call.shape.srcStride = sums.panel_rows;
  call.shape.dstStride = place.stride;
  call.shape.reluEn = job.applies_relu;
  call.shape.quantPre = quant_mode_of(job);
  call.shape.deqScalar = job.has_scale ? job.scale : to_bits(1.0F);
  call.shape.isChannelSplit = job.splits_channels;
  call.scales = sums.scales;
  call.sub_block = target.sub_block;
  move_results(call);
}

__aicore__ inline void write_halves(const Job& job, const Tile& tile, Sums sums, Target target) {
  Tile first = tile;
  Tile second = tile;
  int64_t skipped = 0;
  if (job.policy == Policy::split_n) {
    first.column = second.column = tile.column / 2;
    first.n = second.n = padded(tile.n, 2 * kFractalSide) / 2;
    skipped = first.n / kFractalSide * sums.panel_rows;
  } else {
    first.row = second.row = tile.row / 2;
    first.m = pieces(tile.m, 2);
    second.m = tile.m - first.m;
    skipped = first.m;
  }
  target.sub_block = 0;
  write_part(job, first, sums, target);
  target.sub_block = 1;
  target.at.address = target.second_address;
  sums.at.address += skipped * kSumRowBytes;
  sums.scales.address += job.policy == Policy::split_n ? first.n * sizeof(uint64_t) : 0;
  write_part(job, second, sums, target);
}

__aicore__ inline void write_tile(const Job& job, const Tile& tile, const Sums& sums,
                                  const Target& target) {
  if (target.is_split) {
    return write_halves(job, tile, sums, target);
  }
  if (target.atomic != AtomicKind::none) {
    set_atomic_type(job.c_type);
    set_atomic_kind(target.atomic);
  }
  write_part(job, tile, sums, target);
  if (target.atomic != AtomicKind::none) {
    set_atomic_kind(AtomicKind::none);
  }
}

}  // namespace shmsim::ascendc::matmul
