// Which lines of a device's GM are in its L2, and which of them are dirty.
//
// Lines are grouped in sectors of 64, with one bit each. Capacity is counted in lines, but recency
// is kept per sector, and the least recently used sector leaves whole. That keeps a copy's cost in
// host time far below that of its bytes. The cache is fully associative, and holds no data.
//
// Past an allowance, each line that a read brings in has a dirty one written back. So a kernel that
// streams pays for its stores as it goes, long before they would be the least recently used.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "device/base/units.h"

namespace shmsim {

// What some accesses did, in lines.
struct LineCounts {
  void operator+=(const LineCounts& more) {
    hits += more.hits;
    misses += more.misses;
    written_back += more.written_back;
  }

  std::uint64_t hits = 0;
  std::uint64_t misses = 0;
  std::uint64_t written_back = 0;
};

// An access to one line, and what came of it.
struct LineTouch {
  std::uint64_t line;
  bool writes;
  bool fetches;  // If it misses.
  bool missed;
};

// What repeating some touches did. All else is as the first time.
struct RepeatCounts {
  std::uint32_t repeats = 0;
  std::uint64_t written_back = 0;
  std::uint64_t fetches_with_write_back = 0;
};

class L2Cache {
 public:
  enum class Use : std::uint8_t {
    read,
    write,
    look,  // A read that bypasses the cache: it hits what is there, and brings nothing in.
  };

  L2Cache(std::uint64_t bytes, std::uint64_t line_bytes, std::uint64_t dirty_bytes);

  std::uint64_t bytes_of(std::uint64_t lines) const { return lines << line_bits_; }

  // The range is not empty.
  [[gnu::always_inline]] void access(GmRange range, Use use, LineCounts& counts) {
    const std::uint64_t first = raw(range.start) >> line_bits_;
    const std::uint64_t last = (raw(range.end()) - 1) >> line_bits_;
    if (first == last && use == Use::read) {
      counts += read_line(range.start);
    } else {
      counts += access_lines(first, last, use);
    }
  }
  LineCounts read_line(GmAddress address) {
    const std::uint64_t number = raw(address) >> line_bits_;
    const std::uint64_t line = std::uint64_t{1} << number % kSectorLines;
    Sector& newest = sectors_[sectors_[kEnds].older];
    if (newest.number == number / kSectorLines) [[likely]] {
      if ((newest.present & line) != 0) {
        return {.hits = 1};
      }
      if (lines_ != capacity_ && unwritten_ <= allowance_) {
        newest.present |= line;
        ++lines_;
        return {.misses = 1};
      }
    }
    return access_lines(number, number, Use::read);
  }

  void drop(GmRange range);

  // The same as `access` for a read or a write that is aligned to its size. It is faster for single
  // lines of changing sectors.
  LineCounts access_scattered(GmRange range, Use use);
  // The touches are the last that were made. This makes them again, `shift` lines further on each
  // time, for at most `most` times, and only while they stay in their sectors and hit or miss as
  // before. Touches of different repeats must not meet in a line.
  RepeatCounts repeat(std::span<const LineTouch> touches, std::uint32_t shift, std::uint32_t most);

 private:
  using Index = std::uint32_t;
  static constexpr std::uint64_t kSectorLines = 64;
  // Sector 0 holds nothing. It closes the ring of recency, and ends every chain.
  static constexpr Index kEnds = 0;

  struct Sector {
    std::uint64_t number = ~std::uint64_t{0};
    std::uint64_t present = 0;
    std::uint64_t dirty = 0;
    Index older = kEnds;
    Index newer = kEnds;
    Index next = kEnds;  // In its chain, or among the spare ones.
  };

  LineCounts access_lines(std::uint64_t first, std::uint64_t last, Use use);
  struct Repeated;
  bool try_to_mark(std::span<const LineTouch> touches, std::uint64_t pattern,
                   std::vector<Repeated>& marked);
  std::uint64_t count_repeat(std::span<const Repeated> marked);
  void count_lines(std::span<const Repeated> marked, RepeatCounts& counts);
  void drop_lines(Index index, std::uint64_t lines);
  void forget(const Sector& sector, std::uint64_t lines);

  Index& chain_of(std::uint64_t number);
  Index find(std::uint64_t number);
  Index make_newest(std::uint64_t number);
  void link_as_newest(Index index);
  void unlink(Index index);
  void remove(Index index);

  unsigned line_bits_;
  std::uint64_t capacity_;
  std::uint64_t allowance_;
  std::uint64_t lines_ = 0;
  std::uint64_t dirty_ = 0;
  std::uint64_t unwritten_ = 0;  // Of the dirty lines; which they are is not kept.
  std::uint64_t resident_sectors_ = 0;
  std::vector<Sector> sectors_;
  std::vector<Index> chains_;
  Index spare_ = kEnds;
};

}  // namespace shmsim
