#include "device/timing/l2_cache.h"

#include <algorithm>
#include <utility>

namespace shmsim {
namespace {

// Bounds the host's memory and the chains' length when only a few lines of each sector are used.
constexpr std::uint64_t kMaxSectorsPerChain = 4;

// Sectors are mostly used whole or not at all, and the baseline of x86-64 cannot count bits.
std::uint64_t count(std::uint64_t lines) {
  if (lines == 0 || ~lines == 0) {
    return lines == 0 ? 0 : 64;
  }
  return static_cast<std::uint64_t>(std::popcount(lines));
}

// The lines from `first` to `last` that lie in a sector.
std::uint64_t mask_of(std::uint64_t sector, std::uint64_t first, std::uint64_t last) {
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  return (first / 64 == sector ? kAll << first % 64 : kAll) &
         (last / 64 == sector ? kAll >> (63 - last % 64) : kAll);
}

}  // namespace

L2Cache::L2Cache(std::uint64_t bytes, std::uint64_t line_bytes, std::uint64_t dirty_bytes)
    : line_bits_(static_cast<unsigned>(std::countr_zero(line_bytes))),
      capacity_(bytes / line_bytes),
      allowance_(dirty_bytes / line_bytes),
      sectors_(1),
      chains_(std::bit_ceil(2 * ceil_div(capacity_, kSectorLines))) {}

[[gnu::noinline]] LineCounts L2Cache::access_lines(std::uint64_t first, std::uint64_t last,
                                                   Use use) {
  LineCounts counts;
  for (std::uint64_t number = first / kSectorLines; number <= last / kSectorLines; ++number) {
    const std::uint64_t wanted = mask_of(number, first, last);
    if (use == Use::look) {
      counts.misses += count(wanted & ~sectors_[find(number)].present);
      continue;
    }
    Sector& sector = sectors_[make_newest(number)];
    const std::uint64_t missed = count(wanted & ~sector.present);
    counts.misses += missed;
    lines_ += missed;
    sector.present |= wanted;
    if (use == Use::write) {
      const std::uint64_t dirtied =
          count(wanted & ~std::exchange(sector.dirty, sector.dirty | wanted));
      dirty_ += dirtied;
      unwritten_ += dirtied;
    }
    while (lines_ > capacity_ || resident_sectors_ > kMaxSectorsPerChain * chains_.size()) {
      const std::uint64_t unwritten = unwritten_;
      remove(sectors_[kEnds].newer);
      counts.written_back += unwritten - unwritten_;
    }
  }
  if (use == Use::read && unwritten_ > allowance_) {
    const std::uint64_t pushed = std::min(counts.misses, unwritten_ - allowance_);
    unwritten_ -= pushed;
    counts.written_back += pushed;
  }
  counts.hits = last - first + 1 - counts.misses;
  return counts;
}

// Walks the range or the cache, whichever is shorter.
void L2Cache::drop(GmRange range) {
  if (range.bytes == 0) {
    return;
  }
  const std::uint64_t first = raw(range.start) >> line_bits_;
  const std::uint64_t last = (raw(range.end()) - 1) >> line_bits_;
  const std::uint64_t lowest = first / kSectorLines;
  const std::uint64_t highest = last / kSectorLines;
  if (highest - lowest < resident_sectors_) {
    for (std::uint64_t number = lowest; number <= highest; ++number) {
      if (const Index index = find(number); index != kEnds) {
        drop_lines(index, mask_of(number, first, last));
      }
    }
    return;
  }
  for (Index index = sectors_[kEnds].older; index != kEnds;) {
    const Sector sector = sectors_[index];
    if (sector.number >= lowest && sector.number <= highest) {
      drop_lines(index, mask_of(sector.number, first, last));
    }
    index = sector.older;
  }
}

void L2Cache::drop_lines(Index index, std::uint64_t lines) {
  Sector& sector = sectors_[index];
  forget(sector, lines);
  sector.present &= ~lines;
  sector.dirty &= ~lines;
  if (sector.present == 0) {
    remove(index);
  }
}

// The lines that were written back early are taken to be the first to leave.
void L2Cache::forget(const Sector& sector, std::uint64_t lines) {
  lines_ -= count(sector.present & lines);
  dirty_ -= count(sector.dirty & lines);
  unwritten_ = std::min(unwritten_, dirty_);
}

L2Cache::Index& L2Cache::chain_of(std::uint64_t number) {
  // Neighbouring sectors get neighbouring chains, and each lap of the table starts elsewhere.
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t lap = number >> std::countr_zero(chains_.size());
  return chains_[(number + (lap * kGoldenRatio >> 32)) & (chains_.size() - 1)];
}

L2Cache::Index L2Cache::find(std::uint64_t number) {
  Index index = chain_of(number);
  while (index != kEnds && sectors_[index].number != number) {
    index = sectors_[index].next;
  }
  return index;
}

L2Cache::Index L2Cache::make_newest(std::uint64_t number) {
  if (const Index newest = sectors_[kEnds].older; sectors_[newest].number == number) {
    return newest;
  }
  Index index = find(number);
  if (index != kEnds) {
    unlink(index);
  } else {
    if (spare_ == kEnds) {
      spare_ = static_cast<Index>(sectors_.size());
      sectors_.emplace_back();
    }
    index = std::exchange(spare_, sectors_[spare_].next);
    sectors_[index] = {.number = number, .next = std::exchange(chain_of(number), index)};
    ++resident_sectors_;
  }
  link_as_newest(index);
  return index;
}

void L2Cache::link_as_newest(Index index) {
  const Index previous = std::exchange(sectors_[kEnds].older, index);
  sectors_[index].older = previous;
  sectors_[index].newer = kEnds;
  sectors_[previous].newer = index;
}

void L2Cache::unlink(Index index) {
  const Sector& sector = sectors_[index];
  sectors_[sector.older].newer = sector.newer;
  sectors_[sector.newer].older = sector.older;
}

void L2Cache::remove(Index index) {
  Sector& sector = sectors_[index];
  unlink(index);
  Index* link = &chain_of(sector.number);
  while (*link != index) {
    link = &sectors_[*link].next;
  }
  *link = std::exchange(sector.next, std::exchange(spare_, index));
  forget(sector, sector.present);
  --resident_sectors_;
}

}  // namespace shmsim
