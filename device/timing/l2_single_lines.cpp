// L2 for SIMT threads, which touch it line by line. Both functions do what `access` would.
#include <algorithm>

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

// Goes through one repeat, and returns how many of its fetches have a line written back.
std::uint64_t L2Cache::count_repeat(std::span<const Repeated> marked) {
  std::uint64_t fetches_with_write_back = 0;
  for (const Repeated& touch : marked) {
    dirty_ += touch.dirties;
    const std::uint64_t before = unwritten_ += touch.dirties;
    if ((lines_ += touch.misses) > capacity_) [[unlikely]] {
      remove(sectors_[kEnds].newer);
    }
    unwritten_ -= touch.misses_reading & (unwritten_ > allowance_);
    fetches_with_write_back += touch.fetches & (unwritten_ != before);
  }
  return fetches_with_write_back;
}

// While no sector leaves, a repeat goes as the one before did if that has left as many lines
// unwritten as it found, or if both stay within the allowance.
void L2Cache::count_lines(std::span<const Repeated> marked, RepeatCounts& counts) {
  std::uint64_t misses = 0;
  std::uint64_t dirties = 0;
  for (const Repeated& touch : marked) {
    misses += touch.misses;
    dirties += touch.dirties;
  }
  const auto times_within = [](std::uint64_t room, std::uint64_t each) {
    return each == 0 ? UINT32_MAX : static_cast<std::uint32_t>(room / each);
  };
  const std::uint64_t unwritten_at_start = unwritten_;
  for (std::uint64_t left = counts.repeats; left != 0;) {
    const std::uint64_t lines = lines_;
    const std::uint64_t unwritten = unwritten_;
    const std::uint64_t fetches_with_write_back = count_repeat(marked);
    --left;
    const bool is_steady = unwritten_ == unwritten;
    const bool is_within = unwritten + dirties <= allowance_;
    std::uint64_t alike = 0;
    if (lines_ == lines + misses && (is_steady || is_within)) {
      alike = std::min<std::uint64_t>(left, times_within(capacity_ - lines_, misses));
      alike = is_steady
                  ? alike
                  : std::min<std::uint64_t>(alike, times_within(allowance_ - unwritten_, dirties));
    }
    left -= alike;
    lines_ += alike * misses;
    dirty_ += alike * dirties;
    unwritten_ += alike * (unwritten_ - unwritten);
    counts.fetches_with_write_back += (1 + alike) * fetches_with_write_back;
  }
  counts.written_back = unwritten_at_start + counts.repeats * dirties - unwritten_;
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
