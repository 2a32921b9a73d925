// Files that live in memory and have no name, so that no way of ending leaves one behind.
#pragma once

#include <cstdint>

#include "bootstrap/descriptor.h"

namespace shmsim::bootstrap {

// Of zeros, which cost nothing until they are touched. The label shows in /proc. Throws Error.
Descriptor create_memory_file(const char* label, std::uint64_t bytes);

}  // namespace shmsim::bootstrap
