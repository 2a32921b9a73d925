// Blocks of GM, as the allocators announce them.
#pragma once

#include <cstdint>

#include "device/base/site.h"
#include "device/base/units.h"

namespace shmsim {

class Agent;
struct Window;

enum class AllocationKind : std::uint8_t {
  device,     // aclrtMalloc.
  pinned,     // aclrtMallocHost.
  symmetric,  // This PE's copy; the same offset is taken in every other PE's part of the window.
  library,    // The runtime's own, which starts as zeros; symmetric if it lies in a shared window.
};

// Under --check, what stays empty behind each block of a device's own memory.
inline constexpr std::uint64_t kGuardBytes = 4 * kKiB;

struct Allocation {
  GmRange range;               // As the program asked for it.
  std::uint64_t padded_bytes;  // With what the allocator adds behind it.
  AllocationKind kind;
  HostCall call;
};

// Tell the machine and its observers. Under --seed a fresh block fills with garbage.
void announce_allocation(Agent& host, const Allocation& allocation);
void announce_free(Agent& host, GmAddress start, const HostCall& call);

// The live block of this PE that holds an address, or null. An address in a peer's heap finds this
// PE's copy.
const Allocation* allocation_at(GmAddress address);

}  // namespace shmsim
