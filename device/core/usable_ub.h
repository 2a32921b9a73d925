// How much of UB a kernel has. On dav-3510 its top is reserved, and holds the data cache of SIMT
// threads too.
#pragma once

#include <cstdint>
#include <string>

#include "device/core/launch.h"
#include "device/timing/chip.h"

namespace shmsim {

class Core;

// The most that its static and its dynamic UB may take together.
std::uint64_t declarable_ub_bytes(const Chip& chip, const abi::Kernel& kernel);

// Where an access starts to reach what is not the kernel's.
std::uint64_t usable_ub_bytes(const Chip& chip, const Launch& launch);

// For a buffer that is given out. Ends the run if it reaches past what the kernel has.
void keep_out_of_reserved_ub(Core& core, std::uint64_t bytes, std::uint64_t end);

// Ends a sentence that has named one of those sizes. Empty if nothing is set aside.
std::string who_has_the_other_ub(const Chip& chip, const abi::Kernel& kernel);

}  // namespace shmsim
