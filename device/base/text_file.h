#pragma once

#include <optional>
#include <string>
#include <vector>

namespace shmsim {

// The lines of a file, without their ends (LF or CRLF) or a byte order mark. Nothing, with errno
// set, if it cannot be read.
std::optional<std::vector<std::string>> read_lines(const std::string& path);

}  // namespace shmsim
