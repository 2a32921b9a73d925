#pragma once

#include <string>
#include <string_view>

namespace shmsim {

// A C++ name that fits a line: as many levels of template arguments as that takes become "<...>".
std::string abridged(std::string_view name);

}  // namespace shmsim
