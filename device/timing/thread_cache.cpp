#include "device/timing/thread_cache.h"

#include <algorithm>
#include <utility>

namespace shmsim {

void ThreadCache::GiveBack::operator()(ThreadCache* cache) const {
  cache->next_spare_ = std::exchange(spare_, cache);
}

ThreadCache::Lease ThreadCache::take_empty(std::uint32_t warps, std::uint64_t lines) {
  Lease cache(spare_ != nullptr ? std::exchange(spare_, spare_->next_spare_) : new ThreadCache);
  cache->warps_ = warps;
  cache->lines_ = lines;
  cache->fills_at_start_ = ++cache->fills_;
  std::fill_n(cache->warp_fills_.begin(), warps, cache->fills_);
  return cache;
}

}  // namespace shmsim
