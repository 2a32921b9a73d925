// Best fit over the offsets of a heap. It is deterministic, so PEs that make the same calls get the
// same offsets without talking to each other.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace shmsim::shmem {

enum class HeapOffset : std::uint64_t {};

class Allocator {
 public:
  static constexpr std::uint64_t kGranule = 16;

  Allocator(HeapOffset start, HeapOffset end);

  // `alignment` is a power of two. Empty if no gap holds the block.
  std::optional<HeapOffset> allocate(std::uint64_t bytes, std::uint64_t alignment);
  void release(HeapOffset start);  // Of a live block.

  // The live blocks, and their sizes in whole granules.
  const std::map<HeapOffset, std::uint64_t>& blocks() const { return blocks_; }

 private:
  void add_gap(std::uint64_t start, std::uint64_t end);
  std::uint64_t remove_gap(std::uint64_t start);  // Returns its end.

  std::map<HeapOffset, std::uint64_t> blocks_;
  // Invariant: both hold the same gaps, and no two gaps touch.
  std::map<std::uint64_t, std::uint64_t> gap_ends_;                 // By start.
  std::set<std::pair<std::uint64_t, std::uint64_t>> gaps_by_size_;  // Size, then start.
};

}  // namespace shmsim::shmem
