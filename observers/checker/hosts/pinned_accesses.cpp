#include "observers/checker/hosts/pinned_accesses.h"

#include <mutex>
#include <utility>

namespace shmsim::checker {

PinnedBlocks& PinnedBlocks::all() {
  static PinnedBlocks& blocks = *new PinnedBlocks;  // The program's exit handlers still use it.
  return blocks;
}

void PinnedBlocks::add(Span block) {
  const std::lock_guard held(lock_);
  ends_[block.begin] = block.end;
  ++version_;
}

void PinnedBlocks::remove(Span block) {
  const std::lock_guard held(lock_);
  ends_.erase(block.begin);
  ++version_;
}

PinnedBlocks::Region PinnedBlocks::region_at(std::uint64_t address) {
  const std::lock_guard held(lock_);
  const auto next = ends_.upper_bound(address);
  const Span last =
      next == ends_.begin() ? Span{} : Span{std::prev(next)->first, std::prev(next)->second};
  return address < last.end
             ? Region{last, true}
             : Region{{last.end, next == ends_.end() ? UINT64_MAX : next->first}, false};
}

const PinnedBlocks::Region& PinnedAccesses::region_at(std::uint64_t address) {
  PinnedBlocks& blocks = PinnedBlocks::all();
  if (const std::uint32_t version = blocks.version(); std::exchange(version_, version) != version) {
    regions_ = {};
  }
  for (const PinnedBlocks::Region& region : regions_) {
    if (region.span.begin <= address && address < region.span.end) {
      return region;
    }
  }
  return regions_[next_region_++ % regions_.size()] = blocks.region_at(address);
}

void PinnedAccesses::add(Site site, Span span, bool writes) {
  const PinnedBlocks::Region& region = region_at(span.begin);
  if (!region.is_pinned || span.empty()) {
    return;
  }
  span = span.within(region.span);
  const auto [known, is_new] =
      index_.try_emplace({site, region.span.begin, writes}, bounds_.size());
  if (is_new) {
    bounds_.push_back({site, writes, span});
  }
  Span& bounds = bounds_[known->second].span;
  bounds = bounds.hull(span);
}

std::vector<PinnedAccesses::Bounds> PinnedAccesses::take() {
  index_.clear();
  return std::exchange(bounds_, {});
}

}  // namespace shmsim::checker
