// Each operation keeps its agent busy for as long as its bytes or repeats take, and is done one
// latency later. Independent operations of one pipe thus overlap, and dependent ones do not.
#include "device/timing/device_timing.h"

#include <algorithm>

#include "device/timing/figures.h"
#include "device/timing/memory_system.h"
#include "device/timing/row_loads.h"
#include "device/timing/ub_banks.h"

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

bool reaches(const Operation& operation, Home::Kind kind) {
  return std::ranges::any_of(operation.accesses(), [&](const Access& access) {
    return access.space == Space::gm && access.home.kind == kind;
  });
}

// The bytes of each access to GM, if all are plain ranges of one length; else 0.
std::uint64_t plain_gm_bytes(const Operation& operation) {
  std::uint64_t bytes = 0;
  for (const Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      if (!access.extent.is_one_row() || (bytes != 0 && bytes != access.extent.row_bytes)) {
        return 0;
      }
      bytes = access.extent.row_bytes;
    }
  }
  return bytes;
}

// How many bytes are booked at a time, or 0 for all at once. Only links and the prefetcher are slow
// enough for the order of turns to matter. A core cannot fill a link alone, so one that waited for
// the others' whole transfers would leave it idle afterwards.
std::uint64_t piece_bytes_of(AgentKind agent, const Operation& operation) {
  if (operation.work.kind == WorkKind::prefetch) {
    return 32 * kKiB;
  }
  if (!reaches(operation, Home::Kind::peer)) {
    return 0;
  }
  return agent == AgentKind::pipe ? 32 * kKiB : 256 * kKiB;
}

}  // namespace

struct DeviceTiming::Model {
  explicit Model(const Chip& chip)
      : arch(chip.arch),
        cycle(chip.cycle),
        figures(*chip.figures),
        memory(chip),
        row_loads(chip, core_mover(figures.copy.gm_to_ub, false), memory) {}

  Mover core_mover(Rate rate, bool bypasses_l2) const {
    return {rate, figures.copy.beyond_l2, figures.copy.row, bypasses_l2, Links::Network::nearest};
  }

  static bool is_row_load(const Operation& operation) {
    const auto accesses = operation.accesses();
    return operation.pipe == Pipe::mte2 && accesses.size() == 2 && operation.work.amount == 0 &&
           !operation.bypasses_l2 && accesses[0].space == Space::gm &&
           accesses[0].mode == AccessMode::read && accesses[0].home.kind == Home::Kind::own &&
           accesses[1].space == Space::ub && accesses[0].extent.rows == 1 &&
           accesses[0].extent.planes == 1;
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

  Charge core_copy(const Operation& operation, Time start, std::optional<CoreSeat> seat) {
    if (!touches_gm(operation)) {
      return local_copy(operation, start);
    }
    const CopyFigures& copy = figures.copy;
    const Access* target = find_local(operation, true);
    const Rate rate = operation.pipe == Pipe::fixpipe ? copy.from_l0c
                      : target == nullptr             ? copy.to_gm
                      : target->space == Space::ub    ? copy.gm_to_ub
                                                      : copy.gm_to_l1;
    Mover mover = core_mover(rate, operation.bypasses_l2);
    if (target != nullptr) {
      mover.seat = seat;
      if (target->space != Space::ub) {
        mover.row = copy.l1_row;
        mover.beyond_l2 = copy.l1_beyond_l2;
      }
    }
    mover.idle = cycle * static_cast<std::int64_t>(operation.work.amount);
    mover.overtakes =
        operation.pipe == Pipe::scalar ||
        (operation.signals && operation.accesses()[0].extent.bytes() <= kCacheLineBytes);
    // Sums leave L0C at its rate, however narrow they become on the way.
    const Access* source = find_local(operation, false);
    const Duration least = source != nullptr && source->space == Space::l0c
                               ? std::max(copy.least, rate.time_for(source->extent.bytes()))
                               : copy.least;
    Charge charge = move_gm(operation, mover, start, least);
    if (operation.pipe == Pipe::scalar) {
      charge.released = charge.done;
    }
    return charge;
  }

  Charge engine_copy(AgentKind agent, const Operation& operation, Time start) {
    const Path& engine = figures.engines.sdma;
    const auto network = agent == AgentKind::rdma ? Links::Network::roce : Links::Network::nearest;
    // What the host sends or fetches goes to HBM and back without passing through L2.
    const bool bypasses_l2 =
        operation.bypasses_l2 || agent == AgentKind::host || reaches(operation, Home::Kind::host);
    const Rate rate = operation.by_all_cores ? Rate() : engine.rate;  // Only the memories bound it.
    const Mover mover{rate, rate, {}, bypasses_l2, network};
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

  // On dav-3510 a call is a vector function, which ends only when its last instruction has. The
  // figure for a start covers that of a simple one.
  Duration start_of_call(WorkKind kind) const {
    const RegisterFigures& registers = figures.registers;
    const Duration longer = registers.unit_for(kind).latency - registers.simple.latency;
    return figures.compute.vector_start +
           (arch == abi::Arch::dav_3510 ? std::max(longer, Duration{}) : Duration{});
  }

  [[gnu::noinline]] Charge any(AgentKind agent, const Operation& operation, Time start,
                               std::optional<CoreSeat> seat) {
    const ComputeFigures& compute = figures.compute;
    const auto on_vector = [&](Rate rate, Duration least = {}) {
      return busy_for(start_of_call(operation.work.kind) +
                          std::max(rate.time_for(operation.work.amount), least),
                      compute.vector_latency, start);
    };
    const auto time_in_ub = [&] {
      return cycle * static_cast<std::int64_t>(half_cycles_in_ub(arch, operation.accesses())) / 2;
    };
    const auto on_cube = [&](Rate rate) {
      return busy_for(rate.time_for(operation.work.amount), compute.cube_latency, start);
    };
    switch (operation.work.kind) {
      case WorkKind::transfer:
        return agent == AgentKind::pipe ? core_copy(operation, start, seat)
                                        : engine_copy(agent, operation, start);
      case WorkKind::prefetch:
        return prefetch(operation, start);
      case WorkKind::vector_simple:
        return on_vector(compute.vector_simple, time_in_ub());
      case WorkKind::vector_slow:
        return on_vector(compute.vector_slow, time_in_ub());
      case WorkKind::vector_reduce:
        return on_vector(compute.vector_reduce);
      case WorkKind::vector_gather:
        return on_vector(compute.vector_gather);
      case WorkKind::cube_8bit:
        return on_cube(compute.cube_8bit);
      case WorkKind::cube_16bit:
        return on_cube(compute.cube_16bit);
      case WorkKind::cube_32bit:
        return on_cube(compute.cube_32bit);
      case WorkKind::simt:  // Threads are priced by their warps.
      case WorkKind::cycles:
        break;
    }
    return busy_for(cycle * static_cast<std::int64_t>(operation.work.amount), {}, start);
  }

  const abi::Arch arch;
  const Duration cycle;
  const TimingFigures figures;
  MemorySystem memory;
  RowLoads row_loads;
};

DeviceTiming::DeviceTiming(const Chip& chip)
    : overheads_(chip.figures->overheads),
      model_(std::make_unique<Model>(chip)),
      row_loads_(model_->row_loads) {}

DeviceTiming::~DeviceTiming() = default;

Charge DeviceTiming::charge(AgentKind agent, const Operation& operation, Time start,
                            std::optional<CoreSeat> seat) {
  if (agent == AgentKind::pipe && operation.work.kind == WorkKind::transfer &&
      Model::is_row_load(operation)) {
    const Extent& row = operation.accesses()[0].extent;
    return row_loads_.charge({GmAddress{row.start}, row.row_bytes}, start, seat);
  }
  return model_->any(agent, operation, start, seat);
}

Charge DeviceTiming::charge_in_pieces(AgentKind agent, const Operation& operation, Time start,
                                      std::optional<CoreSeat> seat, FunctionRef<void(Time)> pause) {
  const std::uint64_t piece_bytes = piece_bytes_of(agent, operation);
  const std::uint64_t all = piece_bytes != 0 ? plain_gm_bytes(operation) : 0;
  if (all <= piece_bytes) {
    return charge(agent, operation, start, seat);
  }
  Operation piece = operation;
  Charge whole{start, start};
  for (std::uint64_t done = 0; done < all; done += piece_bytes) {
    if (done != 0) {
      pause(whole.released);
    }
    const std::uint64_t bytes = std::min(all - done, piece_bytes);
    piece.work.amount = operation.work.amount * bytes / all;
    for (Access& access : piece.accesses()) {
      if (access.space == Space::gm) {
        access.extent =
            Extent::contiguous(access.extent.start + (done != 0 ? piece_bytes : 0), bytes);
      }
    }
    const Charge part = charge(agent, piece, whole.released, seat);
    whole = {part.released, std::max(whole.done, part.done), whole.l2_hit_bytes + part.l2_hit_bytes,
             whole.l2_miss_bytes + part.l2_miss_bytes};
  }
  return whole;
}

MemorySystem& DeviceTiming::memory() { return model_->memory; }

void DeviceTiming::forget(GmRange range) { model_->memory.drop(range); }

}  // namespace shmsim
