#include "device/base/free_space.h"

namespace shmsim {
namespace {

constexpr int kMostTightGapsTried = 16;

}  // namespace

std::optional<std::uint64_t> FreeSpace::take(std::uint64_t bytes, std::uint64_t alignment) {
  auto gap = gaps_by_size_.lower_bound({bytes, 0});
  for (int tried = 0; gap != gaps_by_size_.end(); ++tried, ++gap) {
    if (tried == kMostTightGapsTried) {
      const auto roomy = gaps_by_size_.lower_bound({bytes + alignment - 1, 0});
      gap = roomy != gaps_by_size_.end() ? roomy : gap;
    }
    const std::uint64_t start = gap->second + (-gap->second & (alignment - 1));
    if (start - gap->second <= gap->first - bytes) {
      take_at(start, bytes);
      return start;
    }
  }
  return std::nullopt;
}

bool FreeSpace::take_at(std::uint64_t start, std::uint64_t bytes) {
  const auto above = gap_ends_.upper_bound(start);
  if (above == gap_ends_.begin()) {
    return false;
  }
  const auto [gap_start, gap_end] = *std::prev(above);
  if (start >= gap_end || gap_end - start < bytes) {
    return false;
  }
  remove_gap(gap_start);
  add_gap(gap_start, start);
  add_gap(start + bytes, gap_end);
  bytes_ -= bytes;
  return true;
}

void FreeSpace::give_back(std::uint64_t start, std::uint64_t bytes) {
  bytes_ += bytes;
  std::uint64_t end = start + bytes;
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

void FreeSpace::add_gap(std::uint64_t start, std::uint64_t end) {
  if (start != end) {
    gap_ends_.emplace(start, end);
    gaps_by_size_.emplace(end - start, start);
  }
}

std::uint64_t FreeSpace::remove_gap(std::uint64_t start) {
  const std::uint64_t end = gap_ends_.extract(start).mapped();
  gaps_by_size_.erase({end - start, start});
  return end;
}

}  // namespace shmsim
