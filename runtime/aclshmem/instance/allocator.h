// The blocks of a symmetric heap, by their offsets, which are the same on every PE.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "device/base/resting_space.h"
#include "device/base/units.h"
#include "device/settings/settings.h"

namespace shmsim::shmem {

enum class HeapOffset : std::uint64_t {};

class Allocator {
 public:
  static constexpr std::uint64_t kGranule = 16;

  // Under --check freed blocks rest, so that a stale pointer finds no live block. Later blocks then
  // lie elsewhere than on a card, so only a small part of the heap may rest.
  Allocator(HeapOffset start, HeapOffset end)
      : free_(raw(start), raw(end) - raw(start),
              settings().check ? RestingSpace::Limits{1024, raw(end) / 16, 0}
                               : RestingSpace::Limits{}) {}

  // `alignment` is a power of two. Empty if no gap holds the block.
  std::optional<HeapOffset> allocate(std::uint64_t bytes, std::uint64_t alignment) {
    if (bytes > free_.bytes()) {  // Rounding it up could wrap round.
      return std::nullopt;
    }
    const std::uint64_t size = round_up(bytes, kGranule);
    const auto start = free_.take(size, alignment);
    return start ? std::optional(blocks_.emplace(HeapOffset{*start}, size).first->first)
                 : std::nullopt;
  }

  // Of a live block.
  void release(HeapOffset start) { free_.give_back(raw(start), blocks_.extract(start).mapped()); }

  // The live blocks, and their sizes in whole granules.
  const std::map<HeapOffset, std::uint64_t>& blocks() const { return blocks_; }

 private:
  RestingSpace free_;
  std::map<HeapOffset, std::uint64_t> blocks_;
};

}  // namespace shmsim::shmem
