#include "device/timing/memory_system.h"

namespace shmsim {
namespace {

// Threads bring their own rates.
const Mover kThreads{{}, {}, {}, false, Links::Network::nearest};

// Rows that follow each other without a gap move as one.
Extent merged(Extent extent) {
  if (extent.rows == 1 || extent.row_stride == static_cast<std::int64_t>(extent.row_bytes)) {
    extent = Extent::strided(extent.start, extent.row_bytes * extent.rows, extent.planes,
                             extent.plane_stride);
  }
  return extent;
}

Duration rows_time(const Extent& extent, const Mover& mover) {
  return mover.row * extent.rows * extent.planes;
}

std::uint64_t part_of(std::uint64_t whole, std::uint64_t numerator, std::uint64_t denominator) {
  if (numerator == 0 || numerator == denominator) {
    return numerator == 0 ? 0 : whole;
  }
  return static_cast<std::uint64_t>(static_cast<double>(whole) * static_cast<double>(numerator) /
                                    static_cast<double>(denominator));
}

}  // namespace

MemorySystem::MemorySystem(const Chip& chip)
    : figures_(chip.figures->memory),
      engines_(chip.figures->engines),
      l2_(chip.l2_bytes, figures_.line_bytes, figures_.dirty_bytes),
      crowds_(figures_.step_window),
      atomic_units_(figures_.atomic_turnaround) {}

Traffic MemorySystem::move(const Access& access, const Mover& mover, Time start) {
  if (access.home.kind == Home::Kind::own) {
    return move_own(access, mover, start);
  }
  return {move_far(access, mover, start)};
}

LinePrice MemorySystem::price_of_line(std::uint64_t bytes, const Mover& mover) const {
  const std::uint64_t moved = round_up(bytes, kBlockBytes);
  const Duration service = figures_.l2.time_for(moved);
  const Duration least = std::max(service, mover.row);
  return {bytes, service, std::max(least, mover.rate.time_for(moved)),
          std::max(least, mover.beyond_l2.time_for(std::max(figures_.line_bytes, kReadBytes)))};
}

// A row that touches one line more than its length needs wastes that line, up to the loss that the
// worst alignment is known to cause.
std::uint64_t MemorySystem::misalignment_bytes(const Extent& extent,
                                               std::uint64_t straddling_rows) const {
  const double worst =
      static_cast<double>(extent.row_bytes) * (1 / figures_.misaligned_efficiency - 1);
  return straddling_rows * std::min(figures_.line_bytes, static_cast<std::uint64_t>(worst));
}

// An access that both fetches lines and pushes others out turns HBM round. Short ones share a turn.
Duration MemorySystem::time_to_turn_hbm(std::uint64_t fetched, std::uint64_t written_back) const {
  return std::min(figures_.turnaround,
                  figures_.hbm.time_for(l2_.bytes_of(std::min(fetched, written_back))) / 2);
}

[[gnu::flatten]] Traffic MemorySystem::move_own(const Access& access, const Mover& mover,
                                                Time start) {
  using Use = L2Cache::Use;
  const Extent extent = merged(access.extent);
  const Use use = mover.bypasses_l2 ? Use::look : access.writes() ? Use::write : Use::read;
  const std::uint64_t line_mask = figures_.line_bytes - 1;
  const std::uint64_t last_in_line = (extent.row_bytes - 1) & line_mask;
  LineCounts lines;
  std::uint64_t straddling_rows = 0;
  extent.for_each_row([&](std::uint64_t row) {
    l2_.access({GmAddress{row}, extent.row_bytes}, use, lines);
    straddling_rows += (row & line_mask) + last_in_line > line_mask;
  });

  const std::uint64_t touched = lines.hits + lines.misses;
  const std::uint64_t waste = straddling_rows ? misalignment_bytes(extent, straddling_rows) : 0;
  const std::uint64_t moved =
      round_up(extent.row_bytes, kBlockBytes) * extent.rows * extent.planes + waste;
  // A store takes its lines without fetching them.
  const std::uint64_t fetched = access.reads() ? lines.misses : 0;
  const Duration service = figures_.l2.time_for(moved);
  const std::uint64_t crowd = mover.seat && !access.writes()
                                  ? crowds_.join(*mover.seat, extent.start, extent.bytes(), start)
                                  : 0;
  // A row or a line that is fetched holds one of the mover's reads, however little of it is wanted.
  const std::uint64_t held = std::max(
      l2_.bytes_of(fetched), part_of(kReadBytes * extent.rows * extent.planes, fetched, touched));
  const Duration alone =
      mover.idle + std::max({service, rows_time(extent, mover),
                             figures_.shared_line * static_cast<std::int64_t>(crowd * touched),
                             mover.rate.time_for(part_of(moved, touched - fetched, touched)) +
                                 mover.beyond_l2.time_for(held)});
  Time sent = l2_ledger_.book(start, service, alone);

  std::uint64_t hbm_bytes = l2_.bytes_of(lines.written_back);
  if (mover.bypasses_l2) {
    hbm_bytes += access.writes() ? moved : part_of(moved, fetched, touched);
  } else if (fetched != 0) {
    hbm_bytes += l2_.bytes_of(fetched) + waste;
  }
  if (hbm_bytes != 0) {
    sent = std::max(
        sent, use_hbm(hbm_bytes, start, alone, time_to_turn_hbm(fetched, lines.written_back)));
  }
  const std::uint64_t miss_bytes = part_of(extent.bytes(), lines.misses, touched);
  return {{sent, latency_of(access.mode, fetched != 0)}, extent.bytes() - miss_bytes, miss_bytes};
}

Passage MemorySystem::move_far(const Access& access, const Mover& mover, Time start) {
  const Extent extent = merged(access.extent);
  const std::uint64_t bytes = round_up(extent.row_bytes, kBlockBytes) * extent.rows * extent.planes;
  const Duration alone = std::max(rows_time(extent, mover),
                                  (access.writes() ? mover.rate : mover.beyond_l2).time_for(bytes));
  return carry_far(access.home, access.mode, mover, bytes, start, alone);
}

Passage MemorySystem::carry_far(const Home& home, AccessMode mode, const Mover& mover,
                                std::uint64_t bytes, Time start, Duration alone) {
  const bool writes = mode != AccessMode::read;
  if (home.kind == Home::Kind::peer) {
    const Passage passage =
        home.links->carry(home.pe, writes ? Links::Direction::write : Links::Direction::read,
                          mover.network, mover.overtakes ? 0 : bytes, start, alone, mover.idle);
    return {passage.sent, passage.latency + latency_of(mode, true)};
  }
  const Duration service = engines_.host.rate.time_for(bytes);
  return {
      (writes ? to_host_ : from_host_).book(start, service, std::max(alone, service) + mover.idle),
      2 * engines_.host.latency + latency_of(mode, true)};
}

Duration MemorySystem::latency_of(AccessMode mode, bool missed) const {
  if (mode == AccessMode::write) {
    return figures_.store_latency;
  }
  return missed ? figures_.miss_latency : figures_.hit_latency;
}

__attribute__((flatten)) Duration MemorySystem::touch(GmRange line, AccessMode mode, bool is_whole,
                                                      LineTraffic& traffic) {
  const LineCounts lines = l2_.access_scattered(
      line, mode == AccessMode::read ? L2Cache::Use::read : L2Cache::Use::write);
  // L2 fetches the rest of a line that threads write a part of.
  const std::uint64_t fetched = mode == AccessMode::write && is_whole ? 0 : lines.misses;
  (lines.misses != 0 ? traffic.miss_bytes : traffic.hit_bytes) += line.bytes;
  traffic.hbm_bytes += l2_.bytes_of(fetched + lines.written_back);
  if (fetched != 0 && lines.written_back != 0) {
    traffic.hbm_turning += time_to_turn_hbm(fetched, lines.written_back);
  }
  return latency_of(mode, fetched != 0);
}

std::uint32_t MemorySystem::touch_again(std::span<const LineTouch> touches,
                                        std::uint64_t line_bytes, std::uint32_t shift,
                                        std::uint32_t most, LineTraffic& traffic) {
  const RepeatCounts counts =
      line_bytes == l2_.bytes_of(1) ? l2_.repeat(touches, shift, most) : RepeatCounts{};
  for (const LineTouch& touch : touches) {
    (touch.missed ? traffic.miss_bytes : traffic.hit_bytes) += counts.repeats * line_bytes;
    traffic.hbm_bytes += touch.missed && touch.fetches ? counts.repeats * line_bytes : 0;
  }
  traffic.hbm_bytes += l2_.bytes_of(counts.written_back);
  traffic.hbm_turning += time_to_turn_hbm(1, 1) * counts.fetches_with_write_back;
  return counts.repeats;
}

Duration MemorySystem::far_latency(const Home& home, AccessMode mode) {
  return home.kind == Home::Kind::peer ? carry_far(home, mode, kThreads, 0, {}, {}).latency
                                       : 2 * engines_.host.latency + latency_of(mode, true);
}

Time MemorySystem::book(const LineTraffic& traffic, Time start, Duration alone) {
  const Duration service = figures_.l2.time_for(traffic.l2_bytes());
  alone = std::max(alone, service);
  const Time sent =
      traffic.l2_bytes() != 0 ? l2_ledger_.book(start, service, alone) : start + alone;
  return traffic.hbm_bytes != 0
             ? std::max(sent, use_hbm(traffic.hbm_bytes, start, alone, traffic.hbm_turning))
             : sent;
}

Time MemorySystem::book_far(const Home& home, AccessMode mode, std::uint64_t bytes, Time start,
                            Duration alone) {
  return carry_far(home, mode, kThreads, bytes, start, alone).sent;
}

Time MemorySystem::prefetch(GmRange range, Time start) {
  LineCounts lines;
  l2_.access(range, L2Cache::Use::read, lines);
  const Duration service = engines_.prefetch.time_for(l2_.bytes_of(lines.misses)) +
                           engines_.resident_prefetch.time_for(l2_.bytes_of(lines.hits));
  const Time end = prefetch_ledger_.book(start, service, service);
  const std::uint64_t moved_bytes = l2_.bytes_of(lines.misses + lines.written_back);
  return std::max(end, use_hbm(moved_bytes, end - service, service));
}

}  // namespace shmsim
