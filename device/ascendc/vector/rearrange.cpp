// The rearranger: copies within UB along strided axes, for broadcasts, transposes and interleaving.
#include <fmt/core.h>

#include <cstring>
#include <vector>

#include "device/ascendc/core/place.h"
#include "device/ascendc/vector/overlap.h"
#include "device/ascendc/vector/walk.h"

namespace shmsim::ascendc {
namespace {

struct Axis {
  std::uint64_t count;
  std::uint64_t result_stride;  // In bytes.
  std::uint64_t source_stride;
};

// Moves a unit of bytes for each point of the axes, of which the first is the outermost.
struct Move {
  std::uint64_t result;
  std::uint64_t source;
  std::uint64_t unit;
  std::vector<Axis> axes;
};

template <std::size_t kUnit>
void copy_line(std::byte* into, const std::byte* from, const Axis& axis, std::uint64_t unit) {
  for (std::uint64_t step = 0; step < axis.count; ++step) {
    std::memcpy(into + step * axis.result_stride, from + step * axis.source_stride,
                kUnit == 0 ? unit : kUnit);
  }
}

void copy_along(std::byte* into, const std::byte* from, std::span<const Axis> axes,
                std::uint64_t unit) {
  const Axis& axis = axes.front();
  if (axes.size() == 1) {
    const auto copy = unit == 1   ? copy_line<1>
                      : unit == 2 ? copy_line<2>
                      : unit == 4 ? copy_line<4>
                                  : copy_line<0>;
    return copy(into, from, axis, unit);
  }
  for (std::uint64_t step = 0; step < axis.count; ++step) {
    copy_along(into + step * axis.result_stride, from + step * axis.source_stride, axes.subspan(1),
               unit);
  }
}

// All sources are read before any result is written.
void issue_moves(Core& core, Operation& operation, std::vector<Move> moves) {
  core.issue(operation, [moves = std::move(moves)](Port& port) {
    std::byte* ub = port.local(Space::ub);
    std::vector<std::vector<std::byte>> sources;
    for (const Move& move : moves) {
      std::uint64_t reach = move.unit;
      for (const Axis& axis : move.axes) {
        reach = axis.count == 0 || reach == 0 ? 0 : reach + (axis.count - 1) * axis.source_stride;
      }
      sources.emplace_back(ub + move.source, ub + move.source + reach);
    }
    for (std::size_t index = 0; index < moves.size(); ++index) {
      copy_along(ub + moves[index].result, sources[index].data(), moves[index].axes,
                 moves[index].unit);
    }
  });
}

// A move from one dense range into another.
void issue_dense(Core& core, const char* name, const Vector& result, Move move,
                 std::uint64_t result_bytes, std::uint64_t source_bytes, bool may_overlap = false) {
  if (result_bytes == 0) {
    return;
  }
  Operation operation =
      vector_operation(name, WorkKind::vector_simple, ceil_div(result_bytes, kRepeatBytes));
  operation.reads(Space::ub, Extent::contiguous(move.source, source_bytes));
  operation.writes(Space::ub, Extent::contiguous(move.result, result_bytes));
  check_result(core, operation, result);
  if (!may_overlap) {
    check_operands_apart(core, operation);
  }
  issue_moves(core, operation, {std::move(move)});
}

constexpr std::uint32_t kListedBlocks = 16;

// Where the repeats of a list of blocks begin. A single repeat is moved by its stride.
std::uint64_t first_offset(const BlockList& list, std::uint32_t repeats) {
  return repeats == 1 ? list.repeat_stride * kBlockBytes : 0;
}

// Exact for evenly spaced blocks.
void announce(Core& core, Operation& operation, AccessMode mode, const BlockList& list,
              std::uint32_t repeats, bool halves) {
  const auto [lowest, highest] = std::ranges::minmax(list.addresses);
  const std::uint64_t spacing = (highest - lowest) / (kListedBlocks - 1);
  bool even = true;
  for (std::uint32_t block = 0; block < kListedBlocks; ++block) {
    require_aligned(core, operation.name, {Space::ub, list.addresses[block]});
    even = even && list.addresses[block] == lowest + block * spacing;
  }
  const std::uint64_t start = lowest + first_offset(list, repeats);
  Extent extent = even ? rows_of(start, kBlockBytes, kListedBlocks, spacing)
                       : Extent::contiguous(start, highest - lowest + kBlockBytes);
  extent.planes = repeats;
  extent.plane_stride = static_cast<std::int64_t>(list.repeat_stride * kBlockBytes);
  operation.touch(Space::ub, mode, extent, !even || halves);
}

}  // namespace

void broadcast(const Vector& result, const Vector& source, const Shapes& shapes) {
  constexpr const char* kName = "Broadcast";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  if (shapes.rank < 1 || shapes.rank > kMaxRank) {
    core->fail(FindingKind::api_misuse, fmt::format("broadcasts with a rank of {}; it must be 1 to "
                                                    "{}, and comes from GetBroadcastTilingInfo",
                                                    shapes.rank, kMaxRank));
  }
  if (shapes.padded_rows) {
    core->fail(FindingKind::unsupported, "gives Broadcast srcInnerPad, which must be false");
  }
  Move move{address_of(*core, kName, result),
            address_of(*core, kName, source),
            bytes_of(result.type),
            {}};
  std::uint64_t result_bytes = move.unit;
  std::uint64_t source_bytes = move.unit;
  for (std::uint32_t axis = shapes.rank; axis-- > 0;) {
    const std::uint32_t wanted = shapes.result[axis];
    const std::uint32_t given = shapes.source[axis];
    if (given != wanted && given != 1) {
      core->fail(
          FindingKind::api_misuse,
          fmt::format("broadcasts axis {} from {} to {} elements; only an axis of 1 can grow", axis,
                      given, wanted));
    }
    if (move.axes.empty() && given == wanted && axis != 0) {
      move.unit *= wanted;
    } else {
      move.axes.insert(move.axes.begin(),
                       {wanted, result_bytes, given == wanted ? source_bytes : 0});
    }
    // Capped, so that absurd shapes are refused as out of bounds instead of wrapping round.
    result_bytes = std::min(result_bytes * wanted, kGiB);
    source_bytes = std::min(source_bytes * given, kGiB);
  }
  issue_dense(*core, kName, result, std::move(move), result_bytes, source_bytes,
              result.at.address == source.at.address && result_bytes == source_bytes);
}

void transpose(const Vector& result, const Vector& source, std::uint32_t matrices,
               std::uint32_t rows, std::uint32_t columns) {
  constexpr const char* kName = "Transpose";
  if (Core* core = vector_core()) {
    const std::uint64_t size = bytes_of(result.type);
    const std::uint64_t matrix = size * rows * columns;
    const bool in_place = result.at.address == source.at.address && size == 2 && matrices == 1 &&
                          rows == 16 && columns == 16;
    issue_dense(
        *core, kName, result,
        {address_of(*core, kName, result),
         address_of(*core, kName, source),
         size,
         {{matrices, matrix, matrix}, {columns, rows * size, size}, {rows, size, columns * size}}},
        matrices * matrix, matrices * matrix, in_place);
  }
}

void fill_blocks(const Vector& result, const Vector& source, std::uint32_t repeats) {
  constexpr const char* kName = "Brcb";
  Core* core = vector_core();
  if (core == nullptr || repeats == 0) {
    return;
  }
  Stream into = stream_of(*core, kName, result);
  into.block_stride = std::max(into.block_stride, kBlockBytes);
  const std::uint64_t size = bytes_of(result.type);
  const std::uint64_t from = address_of(*core, kName, source);
  const std::uint32_t lanes = kRepeatBytes / size;
  Operation operation = vector_operation(kName, WorkKind::vector_simple, repeats);
  // A repeat always takes eight elements, however few the program needs.
  operation.touch(Space::ub, AccessMode::read,
                  Extent::contiguous(from, repeats * kRepeatBlocks * size), true);
  into.announce(operation, AccessMode::write,
                Walk::uniform(lanes, repeats, LaneMask::leading(lanes)));
  check_operands_apart(*core, operation);
  issue_moves(*core, operation,
              {{into.start,
                from,
                size,
                {{repeats, into.repeat_stride, kRepeatBlocks * size},
                 {kRepeatBlocks, into.block_stride, size},
                 {kBlockBytes / size, size, 0}}}});
}

void interleave(bool undo, const Vector (&whole)[2], const Vector (&parts)[2],
                std::uint32_t count) {
  const char* name = undo ? "DeInterleave" : "Interleave";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  if (count % 2 != 0) {
    core->fail(FindingKind::api_misuse,
               fmt::format("gives {} a count of {}, which must be even", name, count));
  }
  const std::uint64_t size = bytes_of(whole[0].type);
  const std::uint64_t bytes = count * size;
  const std::uint32_t halves = whole[1].kind == Vector::Kind::none ? 1 : 2;
  const AccessMode on_whole = undo ? AccessMode::read : AccessMode::write;
  const AccessMode on_parts = undo ? AccessMode::write : AccessMode::read;
  Operation operation =
      vector_operation(name, WorkKind::vector_simple, halves * ceil_div(bytes, kRepeatBytes));
  std::vector<Move> moves;
  for (std::uint32_t parity = 0; parity < 2; ++parity) {
    const std::uint64_t part = address_of(*core, name, parts[parity]);
    operation.touch(Space::ub, on_parts, Extent::contiguous(part, halves * bytes / 2));
    for (std::uint32_t half = 0; half < halves; ++half) {
      const std::uint64_t mixed = address_of(*core, name, whole[half]);
      const std::uint64_t spread = mixed + parity * size;
      const std::uint64_t packed = part + half * bytes / 2;
      operation.touch(Space::ub, on_whole, Extent::contiguous(mixed, parity == 0 ? bytes : 0));
      moves.push_back(undo ? Move{packed, spread, size, {{count / 2, size, 2 * size}}}
                           : Move{spread, packed, size, {{count / 2, 2 * size, size}}});
    }
  }
  check_operands_apart(*core, operation);
  issue_moves(*core, operation, std::move(moves));
}

// Element c of source block r becomes element r of result line c. A line is half a block of 8-bit
// elements, a block of 16-bit ones, or two blocks of 32-bit ones.
void transpose_blocks(ElementType type, const BlockList& result, const BlockList& source,
                      std::uint32_t repeats) {
  Core* core = vector_core();
  if (core == nullptr || repeats == 0) {
    return;
  }
  const std::uint64_t size = bytes_of(type);
  const std::uint64_t used = size == 1 ? kBlockBytes / 2 : kBlockBytes;
  Operation operation =
      vector_operation("TransDataTo5HD", WorkKind::vector_simple, std::uint64_t{2} * repeats);
  announce(*core, operation, AccessMode::read, source, repeats, size == 1);
  announce(*core, operation, AccessMode::write, result, repeats, size == 1);
  core->issue(operation, [=](Port& port) {
    const auto block = [&](const BlockList& list, std::uint32_t repeat, std::uint32_t index) {
      return port.local(Space::ub) + list.addresses[index] + first_offset(list, repeats) +
             repeat * (list.repeat_stride * kBlockBytes) +
             (list.upper_half ? kBlockBytes - used : 0);
    };
    Row lines;
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (std::uint32_t row = 0; row < kListedBlocks; ++row) {
        const Axis along[] = {{used / size, kListedBlocks * size, size}};
        copy_along(&lines[row * size], block(source, repeat, row), along, size);
      }
      for (std::uint32_t index = 0; index < kListedBlocks; ++index) {
        std::memcpy(block(result, repeat, index), &lines[index * used], used);
      }
    }
  });
}

}  // namespace shmsim::ascendc
