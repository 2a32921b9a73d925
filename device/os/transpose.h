// The transposition of 16 by 16 elements of 16 bits, which most products need for all of B.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shmsim {

// The target's rows follow each other.
void transpose_square_of_shorts(std::byte* to, const std::byte* from, std::int64_t row_stride);

}  // namespace shmsim
