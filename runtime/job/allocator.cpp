#include "runtime/job/allocator.h"

#include <algorithm>

#include "device/base/units.h"

namespace shmsim::shmem {

Allocator::Allocator(HeapOffset start, HeapOffset end) { add_gap(raw(start), raw(end)); }

std::optional<HeapOffset> Allocator::allocate(std::uint64_t bytes, std::uint64_t alignment) {
  for (auto gap = gaps_by_size_.lower_bound({bytes, 0}); gap != gaps_by_size_.end(); ++gap) {
    const auto [gap_bytes, gap_start] = *gap;
    const std::uint64_t size = round_up(bytes, kGranule);
    const std::uint64_t skipped = -gap_start & (alignment - 1);
    if (skipped <= gap_bytes - size) {
      const std::uint64_t start = gap_start + skipped;
      const std::uint64_t gap_end = remove_gap(gap_start);
      add_gap(gap_start, start);
      add_gap(start + size, gap_end);
      blocks_.emplace(HeapOffset{start}, size);
      return HeapOffset{start};
    }
  }
  return std::nullopt;
}

void Allocator::release(HeapOffset block) {
  std::uint64_t start = raw(block);
  std::uint64_t end = start + blocks_.extract(block).mapped();
  if (gap_ends_.contains(end)) {
    end = remove_gap(end);
  }
  const auto above = gap_ends_.lower_bound(start);
  if (above != gap_ends_.begin() && std::prev(above)->second == start) {
    start = std::prev(above)->first;
    remove_gap(start);
  }
  add_gap(start, end);
}

void Allocator::add_gap(std::uint64_t start, std::uint64_t end) {
  if (start != end) {
    gap_ends_.emplace(start, end);
    gaps_by_size_.emplace(end - start, start);
  }
}

std::uint64_t Allocator::remove_gap(std::uint64_t start) {
  const std::uint64_t end = gap_ends_.extract(start).mapped();
  gaps_by_size_.erase({end - start, start});
  return end;
}

}  // namespace shmsim::shmem
