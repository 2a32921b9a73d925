// L2 for SIMT threads, which touch it line by line. Both functions do what `access` would.
#include <algorithm>
#include <tuple>

#include "device/timing/l2_cache.h"

namespace shmsim {

LineCounts L2Cache::access_scattered(GmRange range, Use use) {
  const std::uint64_t number = raw(range.start) >> line_bits_;
  const std::uint64_t line = std::uint64_t{1} << number % kSectorLines;
  const Index index = find(number / kSectorLines);
  Sector& sector = sectors_[index];
  const bool misses = (sector.present & line) == 0;
  if (range.bytes > bytes_of(1) || index == kEnds || (misses && lines_ == capacity_)) [[unlikely]] {
    LineCounts counts;
    access(range, use, counts);
    return counts;
  }
  unlink(index);
  link_as_newest(index);
  LineCounts counts{.hits = misses ? 0U : 1U, .misses = misses ? 1U : 0U};
  if (misses) {
    sector.present |= line;
    ++lines_;
  }
  if (use == Use::write && (sector.dirty & line) == 0) {
    sector.dirty |= line;
    ++dirty_;
    ++unwritten_;
  } else if (use == Use::read && misses && unwritten_ > allowance_) {
    --unwritten_;
    ++counts.written_back;
  }
  return counts;
}

struct L2Cache::Repeated {
  Sector* sector;
  // The lines that the touch brings in or makes dirty, in all repeats.
  std::uint64_t brought;
  std::uint64_t dirtied;
  // In each repeat, as 1 or 0.
  std::uint32_t dirties, misses, misses_reading, fetches;
};

// `pattern` has a bit for each repeat, at its distance from a touch. False, with nothing marked,
// unless all repeats of each touch fare alike.
bool L2Cache::try_to_mark(std::span<const LineTouch> touches, std::uint64_t pattern,
                          std::vector<Repeated>& marked) {
  marked.clear();
  for (const LineTouch& touch : touches) {
    Sector& sector = sectors_[find(touch.line / kSectorLines)];
    const std::uint64_t lines = pattern << touch.line % kSectorLines;
    const std::uint64_t brought = lines & ~sector.present;
    const std::uint64_t dirtied = touch.writes ? lines & ~sector.dirty : 0;
    if (&sector == &sectors_[kEnds] || brought != (touch.missed ? lines : 0) ||
        (dirtied != 0 && dirtied != lines)) {
      for (const Repeated& undone : marked) {
        undone.sector->present &= ~undone.brought;
        undone.sector->dirty &= ~undone.dirtied;
      }
      return false;
    }
    sector.present |= brought;
    sector.dirty |= dirtied;
    marked.push_back({&sector, brought, dirtied, dirtied != 0, touch.missed,
                      touch.missed && !touch.writes, touch.missed && touch.fetches});
  }
  return true;
}

// The counts are in locals, as each depends on its last value.
void L2Cache::count_lines(std::span<const Repeated> marked, RepeatCounts& counts) {
  std::uint64_t lines = lines_;
  std::uint64_t dirty = dirty_;
  const std::uint64_t unwritten_at_start = unwritten_;
  std::uint64_t unwritten = unwritten_;
  std::uint64_t dirtied = 0;
  std::uint64_t fetches_with_write_back = 0;
  for (std::uint32_t repeat = 0; repeat < counts.repeats; ++repeat) {
    for (const Repeated& touch : marked) {
      const std::uint64_t before = unwritten += touch.dirties;
      dirtied += touch.dirties;
      if ((lines += touch.misses) > capacity_) [[unlikely]] {
        std::tie(lines_, dirty_, unwritten_) = std::tuple(lines, dirty + dirtied, unwritten);
        remove(sectors_[kEnds].newer);
        std::tie(lines, dirty, unwritten) = std::tuple(lines_, dirty_ - dirtied, unwritten_);
      }
      unwritten -= touch.misses_reading & (unwritten > allowance_);
      fetches_with_write_back += touch.fetches & (unwritten != before);
    }
  }
  counts.written_back = unwritten_at_start + dirtied - unwritten;
  counts.fetches_with_write_back = fetches_with_write_back;
  std::tie(lines_, dirty_, unwritten_) = std::tuple(lines, dirty + dirtied, unwritten);
}

// The touches' sectors are the newest, and each repeat leaves them in the same order. They cannot
// fill the cache, so only others leave it. What remains to be done line by line is the counting.
RepeatCounts L2Cache::repeat(std::span<const LineTouch> touches, std::uint32_t shift,
                             std::uint32_t most) {
  std::uint64_t furthest = 0;
  for (const LineTouch& touch : touches) {
    furthest = std::max(furthest, touch.line % kSectorLines);
  }
  RepeatCounts counts{
      std::min(most, static_cast<std::uint32_t>(kSectorLines - 1 - furthest) / shift)};
  std::uint64_t pattern = 0;
  for (std::uint32_t repeat = 1; repeat <= counts.repeats; ++repeat) {
    pattern |= std::uint64_t{1} << repeat * shift;
  }
  static auto& marked = *new std::vector<Repeated>;
  if (pattern == 0 || touches.size() * kSectorLines >= capacity_ ||
      !try_to_mark(touches, pattern, marked)) {
    return {};
  }
  count_lines(marked, counts);
  return counts;
}

}  // namespace shmsim
