// Each operation keeps its agent busy for as long as its bytes or repeats take, and is done one
// latency later. Independent operations of one pipe thus overlap, and dependent ones do not.
#include "device/timing/device_timing.h"

#include <algorithm>

#include "device/timing/figures.h"
#include "device/timing/memory_system.h"

namespace shmsim {
namespace {

Charge busy_for(Duration busy, Duration latency, Time start) {
  return {start + busy, start + busy + latency};
}

const Access* find_local(const Operation& operation, bool written) {
  for (const Access& access : operation.accesses()) {
    if (access.space != Space::gm && access.writes() == written) {
      return &access;
    }
  }
  return nullptr;
}

bool touches_gm(const Operation& operation) {
  return std::ranges::any_of(operation.accesses(),
                             [](const Access& access) { return access.space == Space::gm; });
}

// How many bytes are booked at a time, or 0 for all at once. Only links and the prefetcher are slow
// enough for the order of turns to matter.
std::uint64_t piece_bytes_of(const Operation& operation) {
  const auto accesses = operation.accesses();
  const auto is_plain_range = [&](const Access& access) {
    return access.space == Space::gm && access.extent.row_bytes == accesses[0].extent.bytes() &&
           access.extent.row_bytes == access.extent.bytes();
  };
  const auto is_far = [](const Access& access) { return access.home.kind == Home::Kind::peer; };
  if (accesses.empty() || !std::ranges::all_of(accesses, is_plain_range)) {
    return 0;
  }
  if (operation.work.kind == WorkKind::prefetch) {
    return 32 * kKiB;
  }
  return std::ranges::any_of(accesses, is_far) ? 256 * kKiB : 0;
}

}  // namespace

struct DeviceTiming::Model {
  explicit Model(const Chip& chip)
      : cycle(chip.cycle),
        figures(*chip.figures),
        ub_loader(core_mover(figures.copy.gm_to_ub, false)),
        memory(chip) {}

  Mover core_mover(Rate rate, bool bypasses_l2) const {
    return {rate, figures.copy.beyond_l2, figures.copy.row, bypasses_l2, Links::Network::nearest};
  }

  // The commonest operation by far: one row of this device's GM, loaded into UB.
  static bool is_row_load(const Operation& operation) {
    const auto accesses = operation.accesses();
    return operation.pipe == Pipe::mte2 && accesses.size() == 2 && operation.work.amount == 0 &&
           !operation.bypasses_l2 && accesses[0].space == Space::gm &&
           accesses[0].mode == AccessMode::read && accesses[0].home.kind == Home::Kind::own &&
           accesses[1].space == Space::ub && accesses[0].extent.rows == 1 &&
           accesses[0].extent.planes == 1;
  }

  Charge line_load(GmRange range, Time start) {
    const Traffic traffic = memory.read_line(range, ub_loader, start);
    const Time released = std::max(traffic.passage.sent, start + figures.copy.least);
    return {released, released + traffic.passage.latency, traffic.hit_bytes, traffic.miss_bytes};
  }

  // The accesses of one operation stream side by side, so the slowest decides.
  Charge move_gm(const Operation& operation, const Mover& mover, Time start, Duration least) {
    Charge charge{start + least, {}};
    Duration latency{};
    for (const Access& access : operation.accesses()) {
      if (access.space == Space::gm) {
        const Traffic traffic = memory.move(access, mover, start);
        charge.released = std::max(charge.released, traffic.passage.sent);
        latency = std::max(latency, traffic.passage.latency);
        charge.l2_hit_bytes += traffic.hit_bytes;
        charge.l2_miss_bytes += traffic.miss_bytes;
      }
    }
    charge.done = charge.released + latency;
    return charge;
  }

  Charge local_copy(const Operation& operation, Time start) const {
    const CopyFigures& copy = figures.copy;
    const Access* target = find_local(operation, true);
    const Access* source = find_local(operation, false);
    if (target == nullptr) {
      return busy_for(cycle, {}, start);
    }
    const Rate rate = target->space == Space::l0a             ? copy.to_l0a
                      : target->space == Space::l0b           ? copy.to_l0b
                      : source && source->space == Space::l0c ? copy.from_l0c
                                                              : copy.within_core;
    return busy_for(rate.time_for(target->extent.bytes()), copy.local_latency, start);
  }

  // SIMT threads hide each other's latency, so only bandwidth holds the next access up.
  Charge thread_access(const Access& access, Time start) {
    const auto [passage, hit_bytes, miss_bytes] = memory.move_word(access, ub_loader, start);
    return {passage.sent, passage.sent + passage.latency, hit_bytes, miss_bytes};
  }

  Charge core_copy(const Operation& operation, Time start) {
    if (!touches_gm(operation)) {
      return local_copy(operation, start);
    }
    if (operation.pipe == Pipe::vector && operation.accesses().size() == 1) {
      return thread_access(operation.accesses()[0], start);
    }
    const CopyFigures& copy = figures.copy;
    const Access* target = find_local(operation, true);
    const Rate rate = operation.pipe == Pipe::fixpipe ? copy.from_l0c
                      : target == nullptr             ? copy.to_gm
                      : target->space == Space::ub    ? copy.gm_to_ub
                                                      : copy.gm_to_l1;
    Mover mover = core_mover(rate, operation.bypasses_l2);
    mover.idle = cycle * static_cast<std::int64_t>(operation.work.amount);
    mover.overtakes =
        operation.pipe == Pipe::scalar ||
        (operation.signals && operation.accesses()[0].extent.bytes() <= kCacheLineBytes);
    Charge charge = move_gm(operation, mover, start, copy.least);
    if (operation.pipe == Pipe::scalar) {
      charge.released = charge.done;
    }
    return charge;
  }

  Charge engine_copy(AgentKind agent, const Operation& operation, Time start) {
    const Path& engine = figures.engines.sdma;
    const auto network = agent == AgentKind::rdma ? Links::Network::roce : Links::Network::nearest;
    const Mover mover{engine.rate, engine.rate, {}, operation.bypasses_l2, network};
    Charge charge = move_gm(operation, mover, start, {});
    charge.done += engine.latency;
    return charge;
  }

  Charge prefetch(const Operation& operation, Time start) {
    Time end = start;
    for (const Access& access : operation.accesses()) {
      if (access.space != Space::gm || access.home.kind != Home::Kind::own) {
        continue;
      }
      access.extent.for_each_row([&](std::uint64_t row) {
        end = memory.prefetch({GmAddress{row}, access.extent.row_bytes}, end);
      });
    }
    return {end, end + figures.engines.sdma.latency};
  }

  [[gnu::noinline]] Charge any(AgentKind agent, const Operation& operation, Time start) {
    const ComputeFigures& compute = figures.compute;
    const auto on_vector = [&](Rate rate) {
      return busy_for(rate.time_for(operation.work.amount), compute.vector_latency, start);
    };
    const auto on_cube = [&](Rate rate) {
      return busy_for(rate.time_for(operation.work.amount), compute.cube_latency, start);
    };
    switch (operation.work.kind) {
      case WorkKind::transfer:
        return agent == AgentKind::pipe ? core_copy(operation, start)
                                        : engine_copy(agent, operation, start);
      case WorkKind::prefetch:
        return prefetch(operation, start);
      case WorkKind::vector_simple:
        return on_vector(compute.vector_simple);
      case WorkKind::vector_slow:
        return on_vector(compute.vector_slow);
      case WorkKind::vector_reduce:
        return on_vector(compute.vector_reduce);
      case WorkKind::vector_gather:
        return on_vector(compute.vector_gather);
      case WorkKind::simt:
        return busy_for(compute.simt.rate.time_for(operation.work.amount), compute.simt.latency,
                        start);
      case WorkKind::cube_8bit:
        return on_cube(compute.cube_8bit);
      case WorkKind::cube_16bit:
        return on_cube(compute.cube_16bit);
      case WorkKind::cube_32bit:
        return on_cube(compute.cube_32bit);
      case WorkKind::cycles:
        break;
    }
    return busy_for(cycle * static_cast<std::int64_t>(operation.work.amount), {}, start);
  }

  const Duration cycle;
  const TimingFigures figures;
  const Mover ub_loader;
  MemorySystem memory;
};

DeviceTiming::DeviceTiming(const Chip& chip)
    : overheads_(chip.figures->overheads),
      line_bytes_(chip.figures->memory.line_bytes),
      model_(std::make_unique<Model>(chip)) {}

DeviceTiming::~DeviceTiming() = default;

__attribute__((flatten)) Charge DeviceTiming::charge_line_load(GmRange range, Time start) {
  return model_->line_load(range, start);
}

Charge DeviceTiming::charge(AgentKind agent, const Operation& operation, Time start) {
  if (agent == AgentKind::pipe && operation.work.kind == WorkKind::transfer &&
      Model::is_row_load(operation)) {
    const Extent& row = operation.accesses()[0].extent;
    if (const GmRange range{GmAddress{row.start}, row.row_bytes}; is_one_line(range)) {
      return charge_line_load(range, start);
    }
  }
  return model_->any(agent, operation, start);
}

Charge DeviceTiming::charge_in_pieces(AgentKind agent, const Operation& operation, Time start,
                                      FunctionRef<void(Time)> pause) {
  const std::uint64_t piece_bytes = piece_bytes_of(operation);
  if (piece_bytes == 0) {
    return charge(agent, operation, start);
  }
  Operation piece = operation;
  Charge whole{start, start};
  for (std::uint64_t left = operation.accesses()[0].extent.bytes();; pause(whole.released)) {
    const std::uint64_t bytes = std::min(left, piece_bytes);
    for (Access& access : piece.accesses()) {
      access.extent.row_bytes = bytes;
    }
    const Charge part = charge(agent, piece, whole.released);
    whole = {part.released, std::max(whole.done, part.done), whole.l2_hit_bytes + part.l2_hit_bytes,
             whole.l2_miss_bytes + part.l2_miss_bytes};
    left -= bytes;
    if (left == 0) {
      return whole;
    }
    for (Access& access : piece.accesses()) {
      access.extent.start += bytes;
    }
  }
}

void DeviceTiming::forget(GmRange range) { model_->memory.drop(range); }

}  // namespace shmsim
