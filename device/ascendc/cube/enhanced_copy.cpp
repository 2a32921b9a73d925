// Copies between UB and L0C on dav-2002. They move bursts of tiles, each 16 rows or 1 row of 16
// elements. In UB the rows of a burst lie end to end; in L0C even a tile of one row takes the room
// of a whole one.
#include "shmsim/ascendc/cube/enhanced_copy.h"

#include <algorithm>
#include <array>

#include "device/ascendc/core/lane_mask.h"
#include "device/ascendc/cube/fractal.h"
#include "device/ascendc/cube/quantize.h"

namespace shmsim::ascendc {
namespace {

using AscendC::BlockMode;
using AscendC::DeqScale;

constexpr int kReluBit = 47;
constexpr std::uint8_t kWholeBlocks = 2;  // Of sidStoreMode; 0 and 1 name a half of each block.

struct Side {
  Place place;
  std::uint64_t row_bytes;
  std::int64_t row_stride;
  std::int64_t burst_stride;

  Place row(std::uint64_t burst, std::uint64_t index) const {
    return place + burst * burst_stride + index * row_stride;
  }
};

struct TileCopy {
  Side to;
  Side from;
  std::uint32_t bursts;
  std::uint32_t rows;  // In each burst.
  Quantizer quantizer;
  std::uint64_t scale;
  Place scales;               // One for each column, and a new set for each burst.
  std::uint64_t scale_bytes;  // Of one; 0 where `scale` serves all.

  Extent extent(const Side& side) const {
    return {side.place.address, side.row_bytes, rows, bursts, side.row_stride, side.burst_stride};
  }

  void operator()(Port& port) const {
    alignas(float) std::array<std::byte, kResultRowBytes> line;
    std::array<std::uint64_t, kResultColumns> words = {scale};
    for (std::uint64_t burst = 0; burst < bursts; ++burst) {
      for (std::uint64_t column = 0; scale_bytes != 0 && column < kResultColumns; ++column) {
        read_bytes(port, &words[column], scales + (burst * kResultColumns + column) * scale_bytes,
                   scale_bytes);
      }
      for (std::uint64_t row = 0; row < rows; ++row) {
        read_bytes(port, line.data(), from.row(burst, row), from.row_bytes);
        quantizer(bytes_at(port, to.row(burst, row)), line.data(), kResultColumns, words.data(),
                  scale_bytes == 0 ? 0 : 1);
      }
    }
  }
};

Side side_of(Core& core, const Matrix& matrix, const Bursts& bursts, std::int64_t gap,
             const AscendC::DataCopyEnhancedParams& params) {
  Place place = place_of(core, matrix.operand);
  require_aligned(core, "DataCopy", place);
  const std::int64_t row_bytes = kResultColumns * bits_of(matrix.type) / 8;
  const std::int64_t tile_bytes = kFractalRows * row_bytes;
  const bool whole_tiles = params.blockMode == BlockMode::BLOCK_MODE_MATRIX;
  if (place.space == Space::l0c) {
    return {place, static_cast<std::uint64_t>(row_bytes), whole_tiles ? row_bytes : tile_bytes,
            (bursts.length + gap) * tile_bytes};
  }
  const bool half_blocks = bits_of(matrix.type) == 8 && params.sidStoreMode != kWholeBlocks;
  const std::int64_t stride = half_blocks ? 2 * row_bytes : row_bytes;
  const std::int64_t rows = bursts.length * (whole_tiles ? kFractalRows : 1);
  return {place + (half_blocks ? params.sidStoreMode * row_bytes : 0),
          static_cast<std::uint64_t>(row_bytes), stride,
          rows * stride + gap * std::int64_t{kBlockBytes}};
}

Quantizer::Scale scale_of(DeqScale mode, ElementType to) {
  switch (mode) {
    case DeqScale::DEQ_NONE:
      return Quantizer::Scale::none;
    case DeqScale::DEQ:
    case DeqScale::VDEQ:
      return Quantizer::Scale::half;
    default:
      return to == ElementType::int16 ? Quantizer::Scale::shift : Quantizer::Scale::word;
  }
}

std::uint64_t scale_bytes_of(DeqScale mode) {
  return mode == DeqScale::VDEQ ? 2 : mode == DeqScale::VDEQ8 || mode == DeqScale::VDEQ16 ? 8 : 0;
}

}  // namespace

void copy_enhanced(Matrix to, Matrix from, const Bursts& bursts,
                   AscendC::DataCopyEnhancedParams params) {
  Core& core = Core::current();
  const Space target = space_of(core, to.operand.position);
  const Space source = space_of(core, from.operand.position);
  if (source != Space::l0c && target != Space::l0c && to.type == from.type) {
    copy_blocks(to.operand, from.operand, bursts);
    return;
  }
  const bool whole_tiles = params.blockMode == BlockMode::BLOCK_MODE_MATRIX;
  const bool joins_ub_and_l0c = std::minmax(source, target) == std::minmax(Space::ub, Space::l0c);
  if (core.type() != CoreType::unified || !joins_ub_and_l0c || bits_of(from.type) > 32 ||
      !(whole_tiles || params.blockMode == BlockMode::BLOCK_MODE_VECTOR)) {
    core.fail(FindingKind::unsupported,
              "makes an enhanced DataCopy that the chip does not have: it runs between UB and L0C "
              "on dav-2002, in BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR");
  }
  const Quantizer::Scale scale = scale_of(params.deqScale, to.type);
  const std::uint64_t scale_bytes = scale_bytes_of(params.deqScale);
  const bool relu_in_word =
      scale != Quantizer::Scale::none && scale_bytes == 0 && (params.deqValue >> kReluBit & 1) != 0;
  const TileCopy copy = {
      side_of(core, to, bursts, bursts.target_gap, params),
      side_of(core, from, bursts, bursts.source_gap, params),
      bursts.count,
      static_cast<std::uint32_t>(bursts.length * (whole_tiles ? kFractalRows : 1)),
      {{to.type, from.type, Rounding::nearest_even, Overflow::saturate},
       params.isRelu || relu_in_word,
       scale},
      params.deqValue,
      in_ub(LocalAddress{params.deqTensorAddr}),
      scale_bytes};
  const Extent read = copy.extent(copy.from);
  Operation operation("DataCopy", Pipe::vector,
                      {WorkKind::vector_simple, ceil_div(read.bytes(), kRepeatBytes)});
  operation.reads(source, read).writes(target, copy.extent(copy.to));
  operation.reads(Space::ub, Extent::contiguous(params.deqTensorAddr,
                                                bursts.count * kResultColumns * scale_bytes));
  operation.via_tensor = true;
  core.issue(operation, copy);
}

}  // namespace shmsim::ascendc
