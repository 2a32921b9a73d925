#include "shmsim/ascendc/layout_copy.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "device/ascendc/copy/tensor_copy.h"
#include "device/ascendc/service/requests.h"
#include "device/core/origins.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint64_t kTileColumns = 16;

// One matrix on its way into NZ. A block holds the elements of one row that share a column tile.
struct NzCopy {
  static constexpr std::uint32_t kRowsAtOnce = 16;
  static constexpr std::uint32_t kRowsAhead = 4;

  Place to;
  Place from;
  std::uint32_t rows;
  std::uint32_t columns;
  std::uint32_t element_bytes;
  bool column_major;
  std::int64_t line_stride;  // In the source, between its rows or its columns.
  std::uint32_t block_bytes;
  std::int64_t row_stride;
  std::int64_t tile_stride;

  std::uint64_t row_bytes() const { return std::uint64_t{columns} * element_bytes; }
  std::uint32_t tiles() const { return ceil_div(row_bytes(), block_bytes); }

  Extent source() const {
    return column_major ? Extent::strided(from.address, std::uint64_t{rows} * element_bytes,
                                          columns, line_stride)
                        : Extent::strided(from.address, row_bytes(), rows, line_stride);
  }

  Extent target() const {
    if (row_stride == block_bytes) {
      return Extent::strided(to.address, round_up(rows * row_stride, kBlockBytes), tiles(),
                             tile_stride);
    }
    return {to.address, block_bytes, rows, tiles(), row_stride, tile_stride};
  }

  void operator()(Port& port) const {
    if (column_major || block_bytes != kBlockBytes) {
      const Extent whole = target();
      whole.for_each_row([&](std::uint64_t start) {
        std::memset(bytes_at(port, to + (start - to.address)), 0, whole.row_bytes);
      });
    }
    column_major ? move_columns(port) : move_rows(port);
  }

  // Only of whole fractals, and of the one width whose loads all pass origins on.
  Forwarded forward(Origins& origins) const {
    if (from.space != Space::gm || to.space != Space::l1 || column_major || element_bytes != 2 ||
        block_bytes != kBlockBytes || row_stride != kBlockBytes || rows % Origin::kRows != 0 ||
        row_bytes() % kBlockBytes != 0 || to.address % Origin::kBytes != 0 ||
        tile_stride % Origin::kBytes != 0) {
      return {};
    }
    const Origin first{static_cast<const std::byte*>(to_pointer(GmAddress{from.address})),
                       line_stride};
    for (std::int64_t down = 0; down < rows / Origin::kRows; ++down) {
      for (std::int64_t tile = 0, count = tiles(); tile < count; ++tile) {
        origins.note(Space::l1, to.address + down * Origin::kBytes + tile * tile_stride,
                     first.neighbour(down, tile));
      }
    }
    return {.wholly = true};
  }

  // Several rows at a time, so that each tile is written in runs. Neither side is in the host's
  // caches, so each step asks for the bytes of the next.
  void move_rows(Port& port) const {
    const std::uint32_t tiles = this->tiles();
    const std::uint64_t pitch = tiles * kBlockBytes;
    thread_local std::vector<std::byte> scratch;
    scratch.assign(kRowsAtOnce * pitch, {});
    std::byte* const lines = scratch.data();
    const auto warm_row = [&](std::uint32_t row) {
      if (row < rows) {
        port.warm(from.space, Extent::contiguous(from.address + row * line_stride, row_bytes()));
      }
    };
    for (std::uint32_t row = 0; row < kRowsAhead; ++row) {
      warm_row(row);
    }
    for (std::uint32_t first = 0; first < rows; first += kRowsAtOnce) {
      const std::uint32_t count = std::min(kRowsAtOnce, rows - first);
      for (std::uint32_t row = 0; row < count; ++row) {
        warm_row(first + row + kRowsAhead);
        read_bytes(port, lines + row * pitch, from + (first + row) * line_stride, row_bytes());
      }
      for (std::uint32_t tile = 0; tile < tiles; ++tile) {
        write_blocks(bytes_at(port, to + (first * row_stride + tile * tile_stride)),
                     lines + tile * kBlockBytes, pitch, count);
      }
    }
  }

  void write_blocks(std::byte* block, const std::byte* line, std::uint64_t pitch,
                    std::uint32_t count) const {
    if (count != kRowsAtOnce || block_bytes != kBlockBytes || row_stride != kBlockBytes) {
      for (std::uint32_t row = 0; row < count; ++row) {
        std::memcpy(block + row * row_stride, line + row * pitch, block_bytes);
      }
      return;
    }
#pragma GCC unroll 8
    for (std::uint32_t row = 0; row < kRowsAtOnce; row += 2, block += 2 * kBlockBytes) {
      __builtin_prefetch(block + kRowsAtOnce * kBlockBytes, 1);
      std::memcpy(block, line + row * pitch, kBlockBytes);
      std::memcpy(block + kBlockBytes, line + (row + 1) * pitch, kBlockBytes);
    }
  }

  void move_columns(Port& port) const {
    port.warm(from.space, source());
    std::vector<std::byte> line(std::uint64_t{rows} * element_bytes);
    for (std::uint64_t column = 0; column < columns; ++column) {
      read_bytes(port, line.data(), from + column * line_stride, line.size());
      const std::uint64_t offset = column * element_bytes;
      std::byte* top =
          bytes_at(port, to + offset / block_bytes * tile_stride) + offset % block_bytes;
      for (std::uint64_t row = 0; row < rows; ++row) {
        std::memcpy(top + row * row_stride, &line[row * element_bytes], element_bytes);
      }
    }
  }
};

// The two innermost axes of an NDDMA copy, for one index of the others.
struct DmaPlane {
  Place to;
  Place from;
  DmaAxis inner;
  DmaAxis outer;
  std::uint64_t pad_value;
  std::uint32_t element_bytes;
  bool pads_with_nearest;
  bool is_padding = false;

  static std::uint32_t padded(const DmaAxis& axis) { return axis.left + axis.size + axis.right; }

  // The source index for an index of the padded axis, or none.
  std::optional<std::uint32_t> source_index(const DmaAxis& axis, std::uint32_t index) const {
    const std::uint32_t nearest = std::clamp(index, axis.left, axis.left + axis.size - 1);
    return nearest == index || pads_with_nearest ? std::optional(nearest - axis.left)
                                                 : std::nullopt;
  }

  Extent grid(std::uint64_t start, std::uint32_t count, std::int64_t stride, std::uint32_t lines,
              std::int64_t line_stride) const {
    if (stride != 1 && line_stride == 1) {
      return grid(start, lines, line_stride, count, stride);
    }
    const std::int64_t size = element_bytes;
    return stride == 1
               ? Extent::strided(start, count * size, lines, line_stride * size)
               : Extent{start, element_bytes, count, lines, stride * size, line_stride * size};
  }

  Extent source() const {
    return grid(from.address, is_padding ? 0 : inner.size, inner.source_stride, outer.size,
                outer.source_stride);
  }
  Extent target() const {
    return grid(to.address, padded(inner), inner.target_stride, padded(outer), outer.target_stride);
  }

  void read_line(Port& port, std::byte* line, std::uint32_t index) const {
    const Place start = from + index * outer.source_stride * element_bytes;
    const std::uint64_t run = inner.source_stride == 1 ? inner.size : 1;
    for (std::uint64_t at = 0; at < inner.size; at += run) {
      read_bytes(port, line + at * element_bytes, start + at * inner.source_stride * element_bytes,
                 run * element_bytes);
    }
  }

  void operator()(Port& port) const {
    std::vector<std::byte> line(std::uint64_t{inner.size} * element_bytes);
    for (std::uint64_t row = 0; row < padded(outer); ++row) {
      const auto source_row = is_padding ? std::nullopt : source_index(outer, row);
      if (source_row) {
        read_line(port, line.data(), *source_row);
      }
      for (std::uint64_t column = 0; column < padded(inner); ++column) {
        const auto index = source_row ? source_index(inner, column) : std::nullopt;
        const std::uint64_t offset = row * outer.target_stride + column * inner.target_stride;
        const void* value =
            index ? static_cast<const void*>(&line[std::uint64_t{*index} * element_bytes])
                  : &pad_value;
        std::memcpy(bytes_at(port, to + offset * element_bytes), value, element_bytes);
      }
    }
  }
};

// `like` has the name, the places and the hints of the call.
template <typename Copy>
void issue_rearranged(Core& core, const RowCopy& like, const Operand& to, const Copy& copy) {
  Operation operation(like.name, pipe_between(core, copy.from.space, copy.to.space));
  operation.reads(copy.from.space, copy.source());
  touch(operation, copy.to, AccessMode::write, copy.target());
  operation.via_tensor = true;
  operation.bypasses_l2 = like.bypasses_l2;
  check_within_buffer(core, like.name, to, copy.target().end());
  core.issue(operation, copy);
}

// False if the call is meant for the other core type.
bool admit(Core& core, const RowCopy& like, const Operand& from) {
  if (!reaches(core, like.from.place) || !reaches(core, like.to.place)) {
    return false;
  }
  require_aligned(core, like.name, like.from.place);
  require_aligned(core, like.name, like.to.place);
  check_source_start(core, like.name, from);
  return true;
}

void issue_planes(Core& core, const RowCopy& like, const Operand& to, const Dma& copy, int axis,
                  const DmaPlane& plane) {
  if (axis < 2) {
    issue_rearranged(core, like, to, plane);
    return;
  }
  const DmaAxis& along = copy.axes[axis];
  for (std::uint64_t index = 0; index < DmaPlane::padded(along); ++index) {
    const std::optional<std::uint32_t> source = plane.source_index(along, index);
    DmaPlane next = plane;
    next.to = plane.to + index * along.target_stride * copy.element_bytes;
    next.from = plane.from + source.value_or(0) * along.source_stride * copy.element_bytes;
    next.is_padding |= !source;
    issue_planes(core, like, to, copy, axis - 1, next);
  }
}

// The pieces that a slice takes along one axis.
struct Pieces {
  std::uint64_t first;  // In bytes, as is the stride.
  std::int64_t stride;
  std::uint32_t count;
};

Pieces pieces_of(const Slice& slice, std::uint32_t axis, std::uint32_t element_bytes) {
  std::uint64_t unit = element_bytes;
  for (std::uint32_t inner = 0; inner < axis; ++inner) {
    unit *= slice.axes[inner].shapeValue;
  }
  const AscendC::SliceInfo& info = slice.axes[axis];
  const std::uint64_t piece = axis == 0 ? info.burstLen * kBlockBytes / element_bytes : 1;
  const std::uint64_t span = std::uint64_t{info.endIndex} + 1 - info.startIndex + info.stride;
  const std::uint64_t step = std::max<std::uint64_t>(piece + info.stride, 1);
  return {info.startIndex * unit, static_cast<std::int64_t>(step * unit),
          static_cast<std::uint32_t>(info.endIndex < info.startIndex ? 0 : span / step)};
}

void issue_slice(Core& core, RowCopy copy, const Operand& to, const Operand& from,
                 const Slice& target, const Slice& source, std::uint32_t axis,
                 std::uint32_t element_bytes) {
  const Pieces written = pieces_of(target, axis, element_bytes);
  const Pieces read = pieces_of(source, axis, element_bytes);
  if (written.count != read.count) {
    core.fail(FindingKind::api_misuse,
              fmt::format("copies a slice that has {} pieces along axis {} into one that has {}",
                          read.count, axis, written.count));
  }
  copy.to.place.address += written.first;
  copy.from.place.address += read.first;
  if (axis == 0) {
    copy.rows = read.count;
    copy.to.row_stride = written.stride;
    copy.from.row_stride = read.stride;
    issue_copy(core, copy, to, from);
    return;
  }
  for (std::uint32_t index = 0; index < read.count; ++index) {
    issue_slice(core, copy, to, from, target, source, axis - 1, element_bytes);
    copy.to.place.address += written.stride;
    copy.from.place.address += read.stride;
  }
}

}  // namespace

void copy_to_nz(Operand to, Operand from, const ToNz& copy) {
  Core& core = Core::current();
  const AscendC::Nd2NzParams& shape = copy.shape;
  const std::uint64_t span = shape.ndNum * shape.nValue == 0
                                 ? 0
                                 : (shape.ndNum - 1) * shape.srcNdMatrixStride +
                                       (shape.nValue - 1) * shape.srcDValue + shape.dValue;
  if (server_copies(core, to, from, span * copy.element_bytes,
                    [=](Operand gm) { copy_to_nz(to, gm, copy); })) {
    return;
  }
  const RowCopy like = copy_between(
      core, "DataCopy", copy.column_major ? chip_table::DataCopyFromDn : chip_table::DataCopyIntoNz,
      to, from);
  if (shape.nValue == 0 || shape.dValue == 0 || !admit(core, like, from)) {
    return;
  }
  if (arch_of(core) != abi::Arch::dav_3510 && shape.nValue > 1) {
    check_limit(core, "srcDValue", shape.srcDValue, UINT16_MAX);
  }
  const std::uint64_t size = copy.element_bytes;
  const bool packed = copy.small_blocks && shape.dValue <= 4;
  const std::uint32_t block = packed ? 4 * size : kBlockBytes;
  for (std::uint64_t matrix = 0; matrix < shape.ndNum; ++matrix) {
    issue_rearranged(core, like, to,
                     NzCopy{like.to.place + matrix * shape.dstNzMatrixStride * size,
                            like.from.place + matrix * shape.srcNdMatrixStride * size, shape.nValue,
                            shape.dValue, copy.element_bytes, copy.column_major,
                            static_cast<std::int64_t>(shape.srcDValue * size), block,
                            packed ? block : std::int64_t{shape.dstNzNStride} * block,
                            std::int64_t{shape.dstNzC0Stride} * block});
  }
}

void copy_padded_to_nz(Operand to, Operand from, const Bursts& rows, const ToNz& copy) {
  Core& core = Core::current();
  if (core.has(Space::ub)) {
    ask_server_to_copy(
        core, [&](Operand gm) { copy_padded_out(gm, from, rows, PaddingMode::Normal); },
        [=](Operand gm) { copy_to_nz(to, gm, copy); });
  }
}

void copy_from_nz(Operand to, Operand from, AscendC::Nz2NdParamsFull shape,
                  std::uint32_t element_bytes) {
  Core& core = Core::current();
  RowCopy copy = copy_between(core, "DataCopy", chip_table::DataCopyOutOfNz, to, from);
  require_path(core, chip_table::DataCopyOutOfNz, copy.from.place.space, Space::gm,
               8 * element_bytes);
  const std::int64_t tile_row = kTileColumns * element_bytes;
  copy.row_bytes = tile_row;
  copy.rows = shape.nValue;
  copy.planes = shape.dValue / kTileColumns;
  copy.from.row_stride = tile_row;
  copy.from.plane_stride = shape.srcNStride * tile_row;
  copy.to.row_stride = std::int64_t{shape.dstDStride} * element_bytes;
  copy.to.plane_stride = tile_row;
  for (std::uint32_t matrix = 0; matrix < shape.ndNum; ++matrix) {
    issue_copy(core, copy, to, from);
    copy.from.place.address += shape.srcNdMatrixStride * kTileColumns * tile_row;
    copy.to.place.address += std::uint64_t{shape.dstNdMatrixStride} * element_bytes;
  }
}

void copy_slice(Operand to, Operand from, const Slice& target, const Slice& source,
                std::uint32_t dimensions, std::uint32_t element_bytes) {
  Core& core = Core::current();
  if (dimensions == 0 || dimensions > AscendC::K_MAX_DIM) {
    core.fail(FindingKind::api_misuse,
              fmt::format("copies a slice of {} dimensions; it may have 1 to {}", dimensions,
                          AscendC::K_MAX_DIM));
  }
  RowCopy copy = copy_between(core, "DataCopy", chip_table::DataCopyOfSlices, to, from);
  copy.row_bytes = source.axes[0].burstLen * kBlockBytes;
  issue_slice(core, copy, to, from, target, source, dimensions - 1, element_bytes);
}

void copy_by_axes(Operand to, Operand from, const Dma& copy) {
  Core& core = Core::current();
  const RowCopy like = copy_between(core, "DataCopy", chip_table::DataCopyByNdDma, to, from);
  if (std::ranges::count(copy.axes, 0, &DmaAxis::size) == 0 && admit(core, like, from)) {
    issue_planes(core, like, to, copy, std::size(copy.axes) - 1,
                 {like.to.place, like.from.place, copy.axes[0], copy.axes[1], copy.pad_value,
                  copy.element_bytes, copy.pads_with_nearest});
  }
}

}  // namespace shmsim::ascendc
