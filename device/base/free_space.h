// The unused parts of a range of addresses or offsets. It keeps nothing in the range itself, and is
// deterministic, so PEs that make the same calls get the same places without talking to each other.
// No call takes much longer for there being many gaps.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace shmsim {

class FreeSpace {
 public:
  FreeSpace(std::uint64_t start, std::uint64_t bytes) { give_back(start, bytes); }

  // From the smallest gap that holds the block, and of those the lowest. `alignment` is a power of
  // two; where it rules out many small gaps, one that is sure to do comes before the rest of them.
  std::optional<std::uint64_t> take(std::uint64_t bytes, std::uint64_t alignment = 1);
  // Returns false unless all these bytes are free.
  bool take_at(std::uint64_t start, std::uint64_t bytes);
  void give_back(std::uint64_t start, std::uint64_t bytes);

  std::uint64_t bytes() const { return bytes_; }

 private:
  void add_gap(std::uint64_t start, std::uint64_t end);
  std::uint64_t remove_gap(std::uint64_t start);  // Returns its end.

  // Invariant: both hold the same gaps, and no two gaps touch.
  std::map<std::uint64_t, std::uint64_t> gap_ends_;                 // By start.
  std::set<std::pair<std::uint64_t, std::uint64_t>> gaps_by_size_;  // Size, then start.
  std::uint64_t bytes_ = 0;
};

}  // namespace shmsim
