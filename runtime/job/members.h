// A set of PEs: an arithmetic sequence of world numbers.
#pragma once

#include <cstdint>
#include <optional>

#include "device/base/units.h"

namespace shmsim {

struct Members {
  std::uint32_t start;
  std::uint32_t stride;  // 1 where there is only one member.
  std::uint32_t size;

  PeId at(std::uint32_t rank) const { return PeId{start + rank * stride}; }

  std::optional<std::uint32_t> rank_of(PeId pe) const {
    const std::uint32_t distance = raw(pe) - start;
    if (raw(pe) < start || distance % stride != 0 || distance / stride >= size) {
      return std::nullopt;
    }
    return distance / stride;
  }

  // The arguments count ranks of this set. Empty if they do not describe a part of it.
  std::optional<Members> subset(std::int64_t first, std::int64_t step, std::int64_t count) const {
    if (first < 0 || step < 1 || count < 1 || first + step * (count - 1) >= size) {
      return std::nullopt;
    }
    return Members{raw(at(first)), count == 1 ? 1 : static_cast<std::uint32_t>(step * stride),
                   static_cast<std::uint32_t>(count)};
  }

  bool operator==(const Members&) const = default;
};

}  // namespace shmsim
