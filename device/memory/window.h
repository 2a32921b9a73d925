// A stretch of the GM address space with one kind of memory behind it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/base/units.h"

namespace shmsim {

class Device;
class Fabric;

struct Window {
  GmRange range;
  std::byte* backing;    // Where the bytes are. Under --check the range itself cannot be touched.
  std::uint64_t stride;  // From one PE's part to the next; the whole range if it is private.
  Fabric* fabric;        // Null for a device's private memory.
  Device* device;
  bool in_host_memory;
  bool spans_servers = false;  // It holds a library's words, which stand for messages of any kind.
  bool on_every_island = false;  // Each has a copy of all parts, which its library keeps current.

  PeId owner(GmAddress address) const {
    return PeId{static_cast<std::uint32_t>((address - range.start) / stride)};
  }
  std::uint64_t offset(GmAddress address) const { return (address - range.start) % stride; }
};

// Kernels ask for the address on "their" peer before they test whether there is one. That gives an
// address which no memory can have, so that only its use is a fault.
inline constexpr std::uint64_t kAbsentPeerBit = std::uint64_t{1} << 60;

// Null for host memory. For the machine's thread only.
const Window* window_at(GmAddress address);

// An alias is a second name for part of a window: reserved addresses, or those of a block that has
// moved there. Operations and ports take either name; the rest of the machine, and its observers,
// see only the window's.
GmAddress unaliased(GmAddress address);

}  // namespace shmsim
