// What stands for the bytes that a card leaves undefined, so that no program finds zeros there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "device/os/sparse_memory.h"

namespace shmsim {

// In any element type these are large and of both signs, and do not cancel, so they spoil a sum, a
// maximum and a minimum. They are finite, since a right kernel may multiply a tail by zeros.
inline constexpr std::uint64_t kLeftovers = 0xD7D7D7D7'5A5A5A5A;

void fill_with_leftovers(std::span<std::byte> bytes);

// Like SparseMemory::anonymous, it costs time and memory only where it is touched. One thread only.
SparseMemory map_leftovers(const char* what, std::uint64_t bytes);

}  // namespace shmsim
