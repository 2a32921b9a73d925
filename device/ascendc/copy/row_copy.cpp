#include "device/ascendc/copy/row_copy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "device/ascendc/core/lane_mask.h"

namespace shmsim::ascendc {
namespace {

Extent extent_of(const RowCopy& copy, const CopySide& side, std::uint64_t row_bytes) {
  return {side.place.address, row_bytes,       copy.rows,
          copy.planes,        side.row_stride, side.plane_stride};
}

void pad_row(const Padding& padding, std::byte* row, std::uint64_t row_bytes) {
  std::uint64_t value = padding.value;
  if (padding.repeats_first) {
    std::memcpy(&value, row + padding.left,
                std::min<std::uint64_t>(padding.element_bytes, row_bytes));
  }
  fill_elements(row, padding.left, value, padding.element_bytes);
  fill_elements(row + padding.left + row_bytes, padding.right, value, padding.element_bytes);
}

void move_row(const RowCopy& copy, Port& port, std::uint64_t to, std::uint64_t from) {
  const Space source = copy.from.place.space;
  if (copy.to.place.space == Space::gm) {
    write_gm(port, copy.atomic, GmAddress{to}, port.local(source, LocalAddress{from}),
             copy.row_bytes);
    return;
  }
  std::byte* row = bytes_at(port, {copy.to.place.space, to, copy.to.place.owner});
  read_bytes(port, row + copy.padding.left, {source, from}, copy.row_bytes);
  if (copy.padding.left + copy.padding.right != 0 && !copy.padding.joined) {
    pad_row(copy.padding, row, copy.row_bytes);
  }
}

// How many bytes from the start of a row at `address` lie inside its memory.
std::uint64_t room_at(const Core& core, Space space, std::uint64_t address) {
  const std::uint64_t capacity = core.capacity(space);
  return space == Space::gm ? UINT64_MAX : capacity - std::min(capacity, address);
}

bool fits(Core& core, Space space, const Extent& extent) {
  return space == Space::gm || extent.end() <= core.capacity(space) ||
         core.enters_reserved_ub(space, extent.lowest(), extent.end());
}

void issue_fitting(Core& core, const RowCopy& copy) {
  const Space from = copy.from.place.space;
  const Space to = copy.to.place.space;
  const Pipe pipe = pipe_between(core, from, to);
  const Extent source = copy.source();
  Work work;
  if (pipe == Pipe::vector) {
    work = {WorkKind::vector_simple, ceil_div(source.bytes(), kRepeatBytes)};
  }
  Operation operation(copy.name, pipe, work);
  operation.reads(from, source);
  touch(operation, copy.to.place, to == Space::gm ? copy.atomic.mode() : AccessMode::write,
        copy.target());
  operation.via_tensor = copy.via_tensor;
  operation.bypasses_l2 = copy.bypasses_l2;
  operation.signals = copy.signals;
  operation.stages = copy.stages;
  operation.sums = copy.atomic.sums();
  if (copy.padding.undefined) {
    operation.undefined_before = copy.padding.left;
    operation.undefined_after = copy.padding.right;
  }
  core.issue(operation, copy);
}

// Row by row, each cut to what fits.
__attribute__((noinline)) void issue_clipped(Core& core, const RowCopy& copy) {
  RowCopy row = copy;
  row.rows = row.planes = 1;
  copy.for_each_row([&](std::uint64_t to, std::uint64_t from) {
    row.to.place.address = to;
    row.from.place.address = from;
    row.padding = copy.padding.joined ? Padding{} : copy.padding;
    std::uint64_t room = room_at(core, copy.to.place.space, to);
    room -= std::min<std::uint64_t>(room, copy.padding.left);
    row.row_bytes = std::min({copy.row_bytes, room, room_at(core, copy.from.place.space, from)});
    row.padding.right = std::min<std::uint64_t>(row.padding.right, room - row.row_bytes);
    if (row.row_bytes != 0) {
      issue_fitting(core, row);
    }
  });
}

__attribute__((noinline)) void report_overrun(Core& core, const char* call, Space space,
                                              const Extent& extent) {
  core.report(FindingKind::out_of_bounds, Gravity::certain, [&] {
    return fmt::format(
        "overruns {} with {}: it reaches bytes [{}, {}) of {}, and the excess is dropped",
        name_of(space), call, extent.lowest(), extent.end(), core.capacity(space));
  });
}

}  // namespace

Extent RowCopy::source() const { return extent_of(*this, from, row_bytes); }

Extent RowCopy::target() const {
  if (padding.joined) {
    return {to.place.address, rows * row_bytes + padding.right, 1, planes, 0, to.plane_stride};
  }
  return extent_of(*this, to, padding.left + row_bytes + padding.right);
}

__attribute__((flatten)) void RowCopy::operator()(Port& port) const {
  if (source().is_one_row() && !padding.joined) {
    return move_row(*this, port, to.place.address, from.place.address);
  }
  for_each_row(
      [&](std::uint64_t target, std::uint64_t source) { move_row(*this, port, target, source); });
  if (padding.joined) {
    target().for_each_row([&](std::uint64_t plane) {
      pad_row(padding, port.local(to.place.space, LocalAddress{plane}), rows * row_bytes);
    });
  }
}

Pipe pipe_between(const Core& core, Space from, Space to) {
  switch (from) {
    case Space::gm:
      return Pipe::mte2;
    case Space::ub:
      return to == Space::ub || to == Space::l0c ? Pipe::vector : Pipe::mte3;
    case Space::l0c:
      return core.type() == CoreType::unified ? Pipe::vector : Pipe::fixpipe;
    default:
      return to == Space::gm ? Pipe::mte3 : to == Space::fixpipe ? Pipe::fixpipe : Pipe::mte1;
  }
}

__attribute__((flatten)) void issue_copy(Core& core, const RowCopy& copy) {
  const Space from = copy.from.place.space;
  const Space to = copy.to.place.space;
  const Extent source = copy.source();
  if (source.bytes() == 0 || !reaches(core, from) || !reaches(core, copy.to.place)) {
    return;
  }
  require_aligned(core, copy.name, copy.from.place);
  require_aligned(core, copy.name, copy.to.place);
  const Extent target = copy.target();
  if (!fits(core, to, target)) [[unlikely]] {
    report_overrun(core, copy.name, to, target);
    issue_clipped(core, copy);
  } else if (!fits(core, from, source)) [[unlikely]] {
    report_overrun(core, copy.name, from, source);
    issue_clipped(core, copy);
  } else {
    issue_fitting(core, copy);
  }
}

}  // namespace shmsim::ascendc
