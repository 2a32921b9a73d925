// Groups of threads: a whole block, or some lanes of one warp.
#pragma once

#include "simt_api/device_functions.h"
#include "utils/debug/asc_assert.h"

namespace cooperative_groups {

// The card needs this for tiles of several warps, which are not simulated.
template <unsigned kMaxBlockSize = 1024>
struct block_tile_memory {
  uint64_t storage[5 + kMaxBlockSize / warpSize];
};

class coalesced_group;

class thread_group {
 public:
  __aicore__ unsigned num_threads() const {
    return is_block() ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_);
  }
  __aicore__ unsigned size() const { return num_threads(); }
  __aicore__ unsigned thread_rank() const {
    return is_block() ? shmsim::simt::rank_in_block() : __popc(lanes_ & lanemask_lt());
  }
  __aicore__ void sync() const { is_block() ? asc_syncthreads() : shmsim_warp_meet(); }

  // The tile of `size` consecutive members that holds the calling thread.
  __aicore__ coalesced_group tile(unsigned size) const;

 protected:
  __aicore__ explicit thread_group(uint32_t lanes) : lanes_(lanes) {}

  __aicore__ bool is_block() const { return lanes_ == 0; }
  __aicore__ unsigned lane_of(unsigned rank) const {
    uint32_t rest = lanes_;
    for (; rank > 0; --rank) {
      rest &= rest - 1;
    }
    return __ffs(rest) - 1;
  }

  uint32_t lanes_;
};

class thread_block : public thread_group {
 public:
  __aicore__ thread_block() : thread_group(0) {}

  __aicore__ static void sync() { asc_syncthreads(); }
  __aicore__ static dim3 group_index() { return blockIdx; }
  __aicore__ static dim3 thread_index() { return threadIdx; }
  __aicore__ static dim3 dim_threads() { return blockDim; }
  __aicore__ static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  __aicore__ coalesced_group(uint32_t lanes, unsigned rank_of_group, unsigned groups)
      : thread_group(lanes), rank_of_group_(rank_of_group), groups_(groups) {}

  __aicore__ unsigned meta_group_rank() const { return rank_of_group_; }
  __aicore__ unsigned meta_group_size() const { return groups_; }

  template <typename T>
  __aicore__ T shfl(T value, unsigned rank) const {
    return asc_shfl(value, lane_of(rank % size()));
  }
  template <typename T>
  __aicore__ T shfl_up(T value, unsigned delta) const {
    return shfl_or_own(value, int64_t{thread_rank()} - delta);
  }
  template <typename T>
  __aicore__ T shfl_down(T value, unsigned delta) const {
    return shfl_or_own(value, int64_t{thread_rank()} + delta);
  }
  template <typename T>
  __aicore__ T shfl_xor(T value, unsigned mask) const {
    return shfl_or_own(value, thread_rank() ^ mask);
  }

  __aicore__ int any(int vote) const { return (asc_ballot(vote) & lanes_) != 0; }
  __aicore__ int all(int vote) const { return !any(vote == 0); }
  // One bit for each member, by rank.
  __aicore__ unsigned ballot(int vote) const {
    const uint32_t votes = asc_ballot(vote);
    unsigned packed = 0;
    for (unsigned rank = 0; rank < size(); ++rank) {
      packed |= (votes >> lane_of(rank) & 1) << rank;
    }
    return packed;
  }

  // The members that vote as the calling thread does.
  __aicore__ coalesced_group side(bool vote) const {
    const uint32_t votes = asc_ballot(vote);
    return {lanes_ & (vote ? votes : ~votes), vote, 2};
  }

 private:
  template <typename T>
  __aicore__ T shfl_or_own(T value, int64_t rank) const {
    return shfl(value, rank >= 0 && rank < size() ? rank : thread_rank());
  }

  unsigned rank_of_group_;
  unsigned groups_;
};

template <unsigned kSize, typename Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(kSize <= warpSize, "shmsim does not simulate tiles of more than one warp");

 public:
  __aicore__ thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
};

__aicore__ inline coalesced_group thread_group::tile(unsigned size) const {
  if (size == 0 || size > warpSize) {
    shmsim::ascendc::fail_assertion("a tile has 1 to 32 threads", __FILE__, __LINE__, __func__,
                                    {""});
  }
  const unsigned first = thread_rank() / size * size;
  uint32_t lanes = 0;
  for (unsigned rank = first; rank < first + size && rank < num_threads(); ++rank) {
    lanes |= 1U << (is_block() ? rank % warpSize : lane_of(rank));
  }
  return {lanes, first / size, (num_threads() + size - 1) / size};
}

__aicore__ inline thread_block this_thread_block() { return {}; }
template <typename Memory>
__aicore__ inline thread_block this_thread_block(Memory& /*scratch*/) {
  return {};
}
__aicore__ inline coalesced_group coalesced_threads() { return {asc_activemask(), 0, 1}; }

__aicore__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  return parent.tile(size);
}
template <unsigned kSize, typename Parent>
__aicore__ inline thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  return parent.tile(kSize);
}
__aicore__ inline coalesced_group binary_partition(const coalesced_group& parent, bool vote) {
  return parent.side(vote);
}

}  // namespace cooperative_groups
