// Blocks of device memory and of pinned host memory.
#pragma once

#include <cstdint>

#include "device/host/host.h"
#include "device/memory/allocation.h"

namespace shmsim::acl {

// Refuses if GM is full.
GmAddress allocate_block(Host& host, Device& device, std::uint64_t bytes,
                         std::uint64_t padded_bytes, AllocationKind kind);

GmAddress allocate_pinned(Host& host, std::uint64_t bytes, std::uint64_t padded_bytes);

// A live block of either kind.
void release_block(Agent& by, const HostCall& call, GmAddress start);

// The device whose GM holds an address; null for host memory of any kind.
Device* device_at(GmAddress address);

// Whether an address lies where a reset of its device has freed blocks, and in none that lives now.
bool was_freed_by_reset(GmAddress address);

// Whether an address is one of those from aclrtReserveMemAddress.
bool is_reserved(GmAddress address);

}  // namespace shmsim::acl
