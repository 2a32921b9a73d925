// The host's fastest way to move the bytes of a transfer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shmsim {

using MoveBytes = void* (*)(void* to, const void* from, std::size_t bytes);  // As memmove.

void* move_past_caches(void* to, const void* from, std::size_t bytes);

// A transfer is moved in short pieces, so memmove cannot tell when it is too large for the host's
// caches and had better go round them.
MoveBytes mover_for(std::uint64_t transfer_bytes);

}  // namespace shmsim
