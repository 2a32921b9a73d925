// A bit for each lane of one repeat or one register.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "device/base/units.h"

namespace shmsim::ascendc {

inline constexpr std::uint32_t kRepeatBytes = 256;
inline constexpr std::uint64_t kRepeatBlocks = kRepeatBytes / kBlockBytes;
inline constexpr std::uint32_t kMaxLanes = 256;

// Room for the lanes of one repeat, at up to 4 bytes each, or for half as many of 8.
struct alignas(32) Row : std::array<std::byte, 4 * kMaxLanes> {};

struct LaneMask {
  static constexpr LaneMask leading(std::uint64_t lanes) {
    LaneMask mask;
    for (std::uint64_t& word : mask.words) {
      word = lanes >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << lanes) - 1;
      lanes -= std::min<std::uint64_t>(lanes, 64);
    }
    return mask;
  }

  template <typename IsActive>
  static LaneMask where(std::uint32_t lanes, IsActive is_active) {
    LaneMask mask;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      mask.words[lane / 64] |= std::uint64_t{is_active(lane)} << lane % 64;
    }
    return mask;
  }

  bool operator==(const LaneMask&) const = default;
  bool operator[](std::uint32_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }
  LaneMask operator&(LaneMask other) const {
    for (std::size_t index = 0; index < words.size(); ++index) {
      other.words[index] &= words[index];
    }
    return other;
  }

  std::uint32_t count() const {
    std::uint32_t total = 0;
    for (const std::uint64_t word : words) {
      total += std::popcount(word);
    }
    return total;
  }
  // The lowest active lane, and the one after the highest. Both are 0 if none is active.
  std::uint32_t first() const {
    for (std::uint32_t index = 0; index < words.size(); ++index) {
      if (words[index] != 0) {
        return 64 * index + std::countr_zero(words[index]);
      }
    }
    return 0;
  }
  std::uint32_t end() const {
    for (std::uint32_t index = words.size(); index > 0; --index) {
      if (words[index - 1] != 0) {
        return 64 * index - std::countl_zero(words[index - 1]);
      }
    }
    return 0;
  }
  bool is_leading() const { return *this == leading(end()); }
  // The lanes of one block, as the leading ones.
  LaneMask part(std::uint32_t first, std::uint32_t lanes) const {
    return LaneMask{{words[first / 64] >> first % 64}} & leading(lanes);
  }
  bool any_of(std::uint32_t first, std::uint32_t lanes) const {
    return (*this & leading(first + lanes)) != (*this & leading(first));
  }

  std::array<std::uint64_t, kMaxLanes / 64> words{};
};

}  // namespace shmsim::ascendc
