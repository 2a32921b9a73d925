#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace shmsim {

// "PE 3", or "PEs 0-2, 5".
std::string numbered(std::string_view noun, const std::set<std::uint32_t>& numbers);

}  // namespace shmsim
