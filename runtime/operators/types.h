// The framework's data types and chips, as kernels and build files spell them.
#pragma once

#include <cstdint>
#include <string>

#include "graph/utils/type_utils.h"

namespace shmsim::operators {

const char* spelling_in_kernels(ge::DataType type);  // Null if they have no such type.
std::uint32_t bits_of(ge::DataType type);            // 0 if it has no size.

// Formats that only name the axes are all the same to a kernel.
bool is_plain(ge::Format format);

std::string soc_of_chip();  // "ascend910b".
// Empty for a chip that is not simulated.
std::string simulated_soc(std::string name);

std::string in_snake_case(std::string_view type);  // "AddFFNV2" is "add_ffnv2".

}  // namespace shmsim::operators
