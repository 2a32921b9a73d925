#include "shmsim/ascendc/data_copy.h"

#include <fmt/core.h>

#include <optional>

#include "device/ascendc/copy/tensor_copy.h"
#include "device/ascendc/core/modes.h"
#include "device/ascendc/service/requests.h"
#include "device/core/short_cuts.h"
#include "device/os/leftovers.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint32_t kMaxBursts = 4095;
constexpr std::uint32_t kMaxBurstBytes = (1U << 21) - 1;

void issue_in_loops(Core& core, RowCopy& copy, const Operand& to, const Operand& from,
                    const LoopModeParams& loops) {
  copy.planes = loops.loop1Size;
  copy.to.plane_stride = static_cast<std::int64_t>(loops.loop1DstStride);
  copy.from.plane_stride = static_cast<std::int64_t>(loops.loop1SrcStride);
  for (std::uint32_t turn = 0; turn < loops.loop2Size; ++turn) {
    issue_copy(core, copy, to, from);
    copy.to.place.address += loops.loop2DstStride;
    copy.from.place.address += loops.loop2SrcStride;
  }
}

// The loops round a copy; null where it has none.
const LoopModeParams* loops_of(Core& core, const RowCopy& copy) {
  const Space from = copy.from.place.space;
  const Space to = copy.to.place.space;
  const bool in = from == Space::gm && to == Space::ub;
  if (arch_of(core) != abi::Arch::dav_3510 || !(in || (from == Space::ub && to == Space::gm))) {
    return nullptr;
  }
  return in ? &core.state<LoopsIn>().for_call(copy.name)
            : &core.state<LoopsOut>().for_call(copy.name);
}

void issue_bursts(Core& core, RowCopy& copy, const Operand& to, const Operand& from) {
  check_limit(core, "blockCount", copy.rows, kMaxBursts);
  if (const LoopModeParams* loops = loops_of(core, copy)) {
    issue_in_loops(core, copy, to, from, *loops);
  } else {
    issue_copy(core, copy, to, from);
  }
}

void set_rows(RowCopy& copy, std::uint32_t rows, std::int64_t bytes, std::int64_t source_gap,
              std::int64_t target_gap) {
  copy.rows = rows;
  copy.row_bytes = bytes;
  copy.from.row_stride = bytes + source_gap;
  copy.to.row_stride = bytes + target_gap;
}

std::int64_t blocks_to_bytes(std::int64_t blocks) { return blocks * std::int64_t{kBlockBytes}; }

Padding padding_with_value(Core& core, const PadRequest& pad, std::uint32_t left,
                           std::uint32_t right) {
  const std::optional<std::uint64_t> value =
      pad.use_value ? pad.value : core.state<PadValue>().bits;
  return {.left = left,
          .right = right,
          .element_bytes = value ? pad.element_bytes : std::uint8_t{sizeof kLeftovers},
          .value = value.value_or(kLeftovers),
          .undefined = !value};
}

// What fills a row of `bytes` up to whole blocks. On dav-3510 the call's value fills the last block
// even where no padding is asked for, as the vendor's examples expect.
Padding padding_for(Core& core, std::uint64_t bytes, const PadRequest& pad) {
  if (pad.left == 0 && pad.right == 0 && !(pad.use_value && arch_of(core) == abi::Arch::dav_3510)) {
    return Padding::to_whole_blocks(bytes, pad.element_bytes);
  }
  const std::uint32_t left = pad.left * pad.element_bytes;
  const std::uint32_t right = pad.right * pad.element_bytes;
  check_limit(core, "padding in bytes", std::max(left, right), kBlockBytes);
  return padding_with_value(core, pad, left,
                            round_up(left + bytes + right, kBlockBytes) - left - bytes);
}

// Rows follow each other with no gap, and only the last is padded.
void copy_compact_in(Core& core, RowCopy& copy, const Operand& to, const Operand& from,
                     const Bursts& bursts, const PadRequest& pad) {
  const std::uint64_t bytes = std::uint64_t{bursts.count} * bursts.length;
  set_rows(copy, bursts.count, bursts.length, bursts.source_gap, 0);
  copy.padding = padding_with_value(core, pad, 0, -bytes % kBlockBytes);
  copy.padding.joined = true;
  issue_bursts(core, copy, to, from);
}

__attribute__((noinline)) void pad_with_first(std::byte* row, std::uint32_t bytes,
                                              std::uint32_t element_bytes) {
  std::uint64_t first = 0;
  std::memcpy(&first, row, sizeof(first));
  fill_elements(row + bytes, -bytes % kBlockBytes, first, element_bytes);
}

// One row from GM to UB, padded to whole blocks with its first element. Returns false, with nothing
// done, unless the copy is free of everything that the general path looks out for.
bool try_short_load(Core& core, const Operand& to, const Operand& from, std::uint32_t bytes,
                    std::uint32_t element_bytes) {
  const auto padded = static_cast<std::uint32_t>(round_up(bytes, kBlockBytes));
  if (bytes < element_bytes || bytes > kMaxBurstBytes || to.uncached || from.uncached ||
      to.address % kBlockBytes != 0 ||
      (to.buffer_end != 0 && to.address + padded > to.buffer_end) ||
      from.position != AscendC::TPosition::GM || space_of(core, to.position) != Space::ub ||
      arch_of(core) == abi::Arch::dav_3510 ||
      !short_cuts::try_load(core, LocalAddress{to.address}, padded,
                            {GmAddress{from.address}, bytes})) [[unlikely]] {
    return false;
  }
  if (padded != bytes) {
    pad_with_first(core.buffer(Space::ub) + to.address, bytes, element_bytes);
  }
  return true;
}

// Apart, so that a short load does not pay for this function's frame.
__attribute__((noinline)) void copy_rows_in(Core& core, Operand to, Operand from,
                                            const Bursts& bursts, const PadRequest& pad) {
  RowCopy copy = copy_between(core, "DataCopyPad", chip_table::DataCopyPad, to, from);
  check_limit(core, "blockLen", bursts.length, kMaxBurstBytes);
  if (pad.mode == PaddingMode::Compact) [[unlikely]] {
    copy_compact_in(core, copy, to, from, bursts, pad);
    return;
  }
  copy.padding = padding_for(core, bursts.length, pad);
  set_rows(copy, bursts.count, bursts.length, bursts.source_gap,
           copy.padding.left + copy.padding.right + blocks_to_bytes(bursts.target_gap));
  issue_bursts(core, copy, to, from);
}

}  // namespace

void copy_bytes(Operand to, Operand from, std::uint64_t bytes) {
  Core& core = Core::current();
  if (server_copies(core, to, from, bytes, [=](Operand gm) { copy_bytes(to, gm, bytes); })) {
    return;
  }
  RowCopy copy = copy_between(core, "DataCopy", chip_table::DataCopy, to, from);
  copy.row_bytes = round_down(bytes, kBlockBytes);
  if (copy.row_bytes != bytes && reaches(core, copy.to.place) && reaches(core, copy.from.place))
      [[unlikely]] {
    core.report(FindingKind::misaligned, Gravity::fault, [&] {
      return fmt::format(
          "gives DataCopy {} bytes, but it moves only whole blocks of 32 and drops the last {}; "
          "DataCopyPad moves any number",
          bytes, bytes - copy.row_bytes);
    });
  }
  issue_bursts(core, copy, to, from);
}

void copy_blocks(Operand to, Operand from, const Bursts& bursts) {
  copy_to_sub_block(to, from, bursts, 0);
}

void copy_to_sub_block(Operand to, Operand from, const Bursts& bursts, std::uint32_t sub_block) {
  Core& core = Core::current();
  const std::int64_t span =
      bursts.count == 0 ? 0
                        : bursts.count * (bursts.length + bursts.source_gap) - bursts.source_gap;
  if (server_copies(core, to, from, blocks_to_bytes(span),
                    [=](Operand gm) { copy_blocks(to, gm, bursts); })) {
    return;
  }
  RowCopy copy = copy_between(core, "DataCopy", chip_table::DataCopy, to, from, sub_block);
  const std::int64_t unit = burst_unit(core, copy.to.place.space);
  set_rows(copy, bursts.count, bursts.length * unit, blocks_to_bytes(bursts.source_gap),
           bursts.target_gap * unit);
  issue_bursts(core, copy, to, from);
}

__attribute__((flatten)) void copy_padded_in(Operand to, Operand from, const Bursts& bursts,
                                             const PadRequest& pad) {
  Core& core = Core::current();
  const bool is_plain_row =
      bursts.count == 1 && pad.left == 0 && pad.right == 0 && pad.mode != PaddingMode::Compact;
  if (!is_plain_row || !try_short_load(core, to, from, bursts.length, pad.element_bytes)) {
    copy_rows_in(core, to, from, bursts, pad);
  }
}

void copy_padded_out(Operand to, Operand from, const Bursts& bursts, PaddingMode mode) {
  Core& core = Core::current();
  RowCopy copy = copy_between(core, "DataCopyPad", chip_table::DataCopyPad, to, from);
  check_limit(core, "blockLen", bursts.length, kMaxBurstBytes);
  const std::int64_t unused = -bursts.length % kBlockBytes;
  set_rows(copy, bursts.count, bursts.length,
           mode == PaddingMode::Compact ? 0 : unused + blocks_to_bytes(bursts.source_gap),
           bursts.target_gap);
  issue_bursts(core, copy, to, from);
}

void set_pad_value(std::uint64_t bits) { Core::current().state<PadValue>().bits = bits; }

void set_loop_mode(DataCopyMVType direction, LoopModeParams loops) {
  Core& core = Core::current();
  (direction == DataCopyMVType::OUT_TO_UB ? core.state<LoopsIn>().to_set()
                                          : core.state<LoopsOut>().to_set()) = loops;
}

}  // namespace shmsim::ascendc
