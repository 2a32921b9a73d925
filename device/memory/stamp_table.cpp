#include "device/memory/stamp_table.h"

#include <algorithm>
#include <bit>

#include "device/os/futex.h"

namespace shmsim {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr unsigned kIndexBits = 12;

struct Packed {
  std::uint64_t tag : 25;
  std::uint64_t pe : 14;
  std::uint64_t kind : 3;
  std::uint64_t core_type : 2;
  std::uint64_t pipe : 3;
  std::uint64_t index : 17;
};

// Neighbours stay neighbours, while pieces a power of two apart, as flags often are, do not
// collide.
std::size_t slot_of(std::uint64_t piece) {
  return (piece + ((piece >> kIndexBits) * 0x9E3779B97F4A7C15 >> (64 - kIndexBits))) %
         (1U << kIndexBits);
}

std::uint64_t tag_of(std::uint64_t piece) { return (piece >> kIndexBits) % (1U << 25); }

Packed unpack(std::uint64_t word) { return std::bit_cast<Packed>(word); }

}  // namespace

void StampTable::stamp(GmRange range, const Stamp& stamp) {
  static_assert(kEntries == 1U << kIndexBits);
  const std::int64_t time = stamp.time.time_since_epoch().count();
  const AgentName& writer = stamp.writer;
  Packed packed{
      0, raw(stamp.pe), raw(writer.kind), raw(writer.core_type), raw(writer.pipe), writer.index};
  raise_to(last_time_, time);

  const std::uint64_t end = round_up(raw(range.end()), kBlockBytes);
  for (std::uint64_t at = round_down(raw(range.start), kBlockBytes); at < end;) {
    std::size_t level = kTopLevel;
    while (level > 0 &&
           (at % (1U << kPieceShifts[level]) != 0 || end - at < 1U << kPieceShifts[level])) {
      --level;
    }
    const std::uint64_t piece = at >> kPieceShifts[level];
    Entry& entry = levels_[level][slot_of(piece)];
    packed.tag = tag_of(piece);
    // A wait on a sum needs every addition, and in a plain run they come in any order.
    const bool same_piece = unpack(entry.piece_and_writer.load(kRelaxed)).tag == packed.tag;
    if (!same_piece || time > entry.time.load(kRelaxed)) {
      entry.time.store(time, kRelaxed);
      entry.piece_and_writer.store(std::bit_cast<std::uint64_t>(packed), kRelaxed);
    }
    if (level != kTopLevel) {
      raise_to(last_inside_[slot_of(at >> kGroupShift)], time);
    }
    at += 1U << kPieceShifts[level];
  }
}

void StampTable::search(GmRange range, Time after, Stamp& latest) const {
  constexpr std::uint64_t kGroup = 1U << kGroupShift;
  std::int64_t best = after.time_since_epoch().count();
  const std::uint64_t end = raw(range.end());
  search_level(kTopLevel, raw(range.start), end - 1, best, latest);
  for (std::uint64_t at = raw(range.start); at < end; at = round_down(at, kGroup) + kGroup) {
    if (last_inside_[slot_of(at / kGroup)].load(kRelaxed) > best) {
      const std::uint64_t last = std::min(end, round_down(at, kGroup) + kGroup) - 1;
      for (std::size_t level = 0; level < kTopLevel; ++level) {
        search_level(level, at, last, best, latest);
      }
    }
  }
}

void StampTable::search_level(std::size_t level, std::uint64_t first, std::uint64_t last,
                              std::int64_t& best, Stamp& latest) const {
  const unsigned shift = kPieceShifts[level];
  for (std::uint64_t piece = first >> shift; piece <= last >> shift; ++piece) {
    const Entry& entry = levels_[level][slot_of(piece)];
    const std::int64_t time = entry.time.load(kRelaxed);
    const Packed packed = unpack(entry.piece_and_writer.load(kRelaxed));
    if (time > best && packed.tag == tag_of(piece)) {
      best = time;
      latest = {Time(Duration(time)),
                static_cast<PeId>(packed.pe),
                {static_cast<AgentKind>(packed.kind), static_cast<CoreType>(packed.core_type),
                 static_cast<Pipe>(packed.pipe), static_cast<std::uint32_t>(packed.index)}};
    }
  }
}

}  // namespace shmsim
