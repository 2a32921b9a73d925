// The part of UB that the vendor's libraries tell programs of.
#pragma once

#include <algorithm>
#include <cstdint>

#include "device/timing/chip.h"

namespace shmsim {

// dav-3510 sets the top 8 KiB aside for vector functions. Nothing stops a kernel from using them.
inline std::uint64_t offered_ub_bytes(const Chip& part) {
  const std::uint64_t capacity = part.capacity(Space::ub);
  return capacity - (part.arch == abi::Arch::dav_3510 ? std::min(capacity, 8 * kKiB) : 0);
}

}  // namespace shmsim
