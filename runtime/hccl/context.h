// The record from which kernels read their rank and their peers' windows. Projects declare it for
// themselves, so its bytes are the interface, and they differ from chip to chip.
#pragma once

#include <cstdint>

namespace shmsim::hccl {

class Communicator;

std::uint64_t context_bytes(std::uint32_t ranks);
void write_context(const Communicator& communicator);
// Throws a Refusal if the chip's record cannot hold so many ranks.
void require_room_in_context(const Communicator& communicator);

}  // namespace shmsim::hccl
