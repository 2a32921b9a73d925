// How the accesses of one cycle get in each other's way in UB.
//
// Neighbouring blocks of 32 bytes lie in neighbouring groups of banks. dav-2201 has 16 groups of 3
// banks; a group serves one read and one write in a cycle, unless both are for one bank. dav-3510
// has 8 groups, each of which serves two reads or one write. Reads of one block merge.
#pragma once

#include <cstdint>
#include <span>

#include "device/base/operation.h"
#include "shmsim/abi.h"

namespace shmsim {

// The least time that the operands of a vector operation need in UB, in half cycles.
std::uint64_t half_cycles_in_ub(abi::Arch arch, std::span<const Access> accesses);

// The rest is for dav-3510.

// A read and a write of at most one block in each group.
inline constexpr std::uint32_t kHalfCyclesToRead = 1;
inline constexpr std::uint32_t kHalfCyclesToWrite = 2;

// How many turns an instruction needs for the blocks at these addresses.
std::uint32_t passes_over_blocks(std::span<const std::uint64_t> addresses);

// The same for lanes that each touch `bytes`. For those a group has four parts of 8 bytes.
// Where the port is narrower than a row of all groups, parts that lie its width apart share a wire.
std::uint32_t passes_over_words(std::span<const std::uint64_t> addresses, std::uint64_t bytes,
                                std::uint64_t port_bytes = 8 * kBlockBytes);

}  // namespace shmsim
