// The sizes that both kernels and tiling code name. The vendor gives them a sign only in kernels.
#pragma once

#include <stdint.h>

namespace AscendC {

#ifdef SHMSIM_KERNEL_LANGUAGE
inline constexpr int32_t ONE_BLK_SIZE = 32;
inline constexpr int32_t BLOCK_CUBE = 16;
#else
inline constexpr uint32_t ONE_BLK_SIZE = 32;
inline constexpr uint32_t BLOCK_CUBE = 16;
#endif

}  // namespace AscendC
