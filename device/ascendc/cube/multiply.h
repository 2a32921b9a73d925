// The arithmetic of Mmad, on floats.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shmsim::ascendc {

inline constexpr std::uint32_t kMultiplyRows = 4;

// Adds A x B to a panel of C. B and C are row-major with 16 columns, A is row-major with rows
// `a_stride` apart. `rows` is a multiple of kMultiplyRows. Each sum runs in order of depth.
void multiply_panel(float* c, const float* a, std::size_t a_stride, const float* b,
                    std::uint32_t rows, std::uint32_t depth);

}  // namespace shmsim::ascendc
