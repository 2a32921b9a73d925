#include "device/ascendc/library/routine.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/ascendc/core/place.h"
#include "device/ascendc/queue/pipe_state.h"
#include "device/ascendc/vector/overlap.h"
#include "device/os/leftovers.h"
#include "device/timing/figures.h"

namespace shmsim::ascendc::library {
namespace {

bool meet(const Extent& one, const Extent& other) {
  return one.bytes() != 0 && other.bytes() != 0 && share_bytes(one, other);
}

// As many repeats of one simple instruction as take as long as the chain.
std::uint64_t repeats_of_chain(const Core& core, const Effort& effort, std::uint64_t passes) {
  const TimingFigures& figures = *core.chip().figures;
  const ComputeFigures& compute = figures.compute;
  const Duration repeat = std::max(compute.vector_simple.time_for(1), Duration(1));
  const std::uint64_t repeats = effort.steps * ceil_div(effort.bytes, kRepeatBytes);
  if (arch_of(core) == abi::Arch::dav_3510) {  // One vector function, with the steps in registers.
    return static_cast<std::uint64_t>(figures.registers.simple.rate.time_for(repeats) / repeat);
  }
  // Each instruction but the first starts when the one before it has left the pipeline.
  const std::uint64_t gaps = std::max<std::uint64_t>(effort.steps * passes, 1) - 1;
  return repeats + gaps * static_cast<std::uint64_t>(
                              (compute.vector_latency + compute.vector_start) / repeat);
}

}  // namespace

Routine::Routine(const Call& call) : call_(call), core_(vector_core()) {}

bool Routine::has_registers() const { return arch_of(*core_) == abi::Arch::dav_3510; }

void Routine::require(bool holds, std::string_view text) const {
  if (!holds) [[unlikely]] {
    core_->fail(FindingKind::api_misuse, fmt::format("gives {} {}", call_.name, text));
  }
}

void Routine::require_rows(const Rows& rows, ElementType type) const {
  require(rows.pitch != 0, "an empty shape, or a tiling that nothing has filled in");
  require(rows.columns <= rows.pitch, "rows that are longer than they are with their padding");
  if (rows.count > 1 && rows.pitch % per_block(type) != 0) [[unlikely]] {
    core_->fail(
        FindingKind::misaligned,
        fmt::format("gives {} rows of {} elements of {}; they must be padded to whole blocks "
                    "of 32 bytes",
                    call_.name, rows.pitch, shmsim::name_of(type)));
  }
}

Tile Routine::tile_of(const Vector& operand, const Layout& layout, std::uint64_t alignment) const {
  Tile tile{operand.kind, operand.type, operand.at.address, layout};
  if (tile.extent().bytes() != 0) {
    address_of(*core_, call_.name, operand, operand.kind == Vector::Kind::tensor ? alignment : 1);
  }
  return tile;
}

Tile Routine::reads(const Vector& operand, const Layout& layout, std::uint64_t alignment) {
  const Tile tile = tile_of(operand, layout, alignment);
  if (tile.extent().bytes() != 0) {
    sources_.push_back(tile);
  }
  return tile;
}

Tile Routine::writes(const Vector& operand, const Layout& layout, std::uint64_t alignment) {
  Tile tile = tile_of(operand, layout, alignment);
  if (tile.extent().bytes() != 0) {
    tile.overflow = overflow_in_arithmetic(*core_, tile.type);
    check_within_buffer(*core_, call_.name, operand.at, tile.extent().end());
    results_.push_back(tile);
  }
  return tile;
}

Routine::Room Routine::take_scratch(const ScratchNeed& need) const {
  const bool is_given = call_.scratch.kind != Vector::Kind::none;
  Pipes& pipes = core_->state<Pipes>();
  if (need.least() == 0 || (!is_given && pipes.find(pipes.current) == nullptr)) {
    return {};
  }
  Region region =
      is_given ? Region{static_cast<std::uint32_t>(call_.scratch.at.address), call_.scratch.bytes}
               : untaken_region(AscendC::TPosition::LCM);
  if (is_given) {
    address_of(*core_, call_.name, call_.scratch);
    // A tensor that is placed by hand need not have a length.
    region.bytes = region.bytes == 0 && region.start != 0 ? need.least() : region.bytes;
  }
  const std::uint32_t planned = std::min(call_.rows_each_pass, need.pieces);
  const std::uint32_t pieces = planned != 0 ? planned : need.pieces_in(region.bytes);
  Room room{Extent::contiguous(region.start, std::uint64_t{pieces} * need.piece_bytes),
            ceil_div(need.pieces, pieces)};
  if (room.used.bytes() > region.bytes) [[unlikely]] {
    core_->report(FindingKind::api_misuse, Gravity::certain, [&] {
      return fmt::format(is_given ? fmt::runtime("gives {} a scratch tensor of {} bytes, but {} {}")
                                  : fmt::runtime("leaves {} {} bytes of UB as scratch, but {} {}"),
                         call_.name, region.bytes,
                         pieces > 1 ? "its tiling counts on at least" : "it needs at least",
                         room.used.bytes());
    });
    return {};
  }
  const auto is_lost = [&](const Tile& tile) { return meet(tile.extent(), room.used); };
  if (std::ranges::any_of(sources_, is_lost) || std::ranges::any_of(results_, is_lost)) {
    core_->report(FindingKind::api_misuse, Gravity::fault, [&] {
      return fmt::format("gives {} an operand that overlaps its scratch, at byte {} of UB",
                         call_.name, region.start);
    });
    return {};
  }
  return room;
}

void Routine::check_overlap(bool in_place) const {
  for (const Tile& result : results_) {
    for (const Tile& source : sources_) {
      if (!(in_place && result.start == source.start) && meet(result.extent(), source.extent())) {
        core_->report(FindingKind::api_misuse, Gravity::fault, [&] {
          return fmt::format("gives {} a source that overlaps a destination; they must be {}",
                             call_.name, in_place ? "the same or apart" : "apart");
        });
      }
    }
  }
}

void Routine::run(const Effort& effort, std::function<void(std::byte*)> effect) {
  check_overlap(effort.in_place);
  const Room room = has_registers() ? Room{} : take_scratch(effort.scratch);
  core_->state<VectorModes>().reset_mask();
  core_->barrier(Pipe::vector);
  Operation operation = vector_operation(call_.name, WorkKind::vector_simple, 0);
  for (const Tile& source : sources_) {
    // The results and the scratch must still fit in, so the first sources may have to go ahead.
    if (operation.accesses().size() + results_.size() + 1 == Operation::kMaxAccesses) {
      core_->issue(operation, [](Port&) {});
      operation = vector_operation(call_.name, WorkKind::vector_simple, 0);
    }
    operation.touch(Space::ub, AccessMode::read, source.extent(), source.layout.has_padding);
  }
  for (const Tile& result : results_) {
    operation.writes(Space::ub, result.extent());
  }
  if (room.used.bytes() != 0) {
    operation.touch(Space::ub, AccessMode::write, room.used, true);
    operation.accesses().back().scratch = true;
  }
  operation.work.amount = repeats_of_chain(*core_, effort, room.passes);
  core_->issue(operation, [effect = std::move(effect), scratch = room.used](Port& port) {
    std::byte* ub = port.local(Space::ub);
    fill_with_leftovers({ub + scratch.start, scratch.bytes()});
    effect(ub);
  });
  core_->barrier(Pipe::vector);
}

void use_scratch(const Call& call, const ScratchNeed& need, const Vector& source) {
  Routine routine(call);
  if (routine && !routine.has_registers()) {
    routine.reads(source, {line_of(1), true});
    routine.run({0, 0, need}, [](std::byte*) {});
  }
}

}  // namespace shmsim::ascendc::library
