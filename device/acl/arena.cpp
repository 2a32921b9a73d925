#include "device/acl/arena.h"

#include <algorithm>

namespace shmsim::acl {

std::optional<GmAddress> Arena::take(std::uint64_t bytes, GmAddress from) {
  for (const auto& gap : gaps_) {
    const GmAddress gap_start = gap.first;
    const GmAddress gap_end = gap.second;
    const GmAddress start = std::max(gap_start, from);
    if (start >= gap_end || gap_end - start < bytes) {
      continue;
    }
    gaps_.erase(gap_start);
    if (gap_start != start) {
      gaps_.emplace(gap_start, start);
    }
    if (start + bytes != gap_end) {
      gaps_.emplace(start + bytes, gap_end);
    }
    free_bytes_ -= bytes;
    return start;
  }
  return from == GmAddress{} ? std::nullopt : take(bytes);
}

void Arena::give_back(GmRange range) {
  free_bytes_ += range.bytes;
  GmAddress end = range.end();
  if (const auto after = gaps_.extract(end)) {
    end = after.mapped();
  }
  const auto next = gaps_.lower_bound(range.start);
  if (next != gaps_.begin() && std::prev(next)->second == range.start) {
    std::prev(next)->second = end;
  } else {
    gaps_.emplace_hint(next, range.start, end);
  }
}

}  // namespace shmsim::acl
