// What tells one build of shmsim from another.
#pragma once

#include <string>

namespace shmsim::bootstrap {

// The linker's hash of the library that holds this code, in hexadecimal, as `readelf -n` shows it.
std::string build_id();

}  // namespace shmsim::bootstrap
