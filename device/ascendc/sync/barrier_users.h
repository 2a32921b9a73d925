// SyncAll and SHMEM's barriers use the same hardware flags, and the vendor documents them as
// conflicting. Its own examples mix them, so that is only ever a warning, under --check.
#pragma once

#include "device/core/core.h"

namespace shmsim::ascendc {

enum class BarrierUser : std::uint8_t { sync_all, shmem };

void note_barrier_user(Core& core, BarrierUser user);

// Whether the block has said where those flags are.
bool has_flag_address(Core& core);
// Reports, and returns false, if neither the compiler nor any block on this core has.
bool require_flag_address(Core& core);

}  // namespace shmsim::ascendc
