// What the kernels of these tests share.
#pragma once

#include "kernel_operator.h"
#include "shmem.h"
#include "shmsim/testing.h"

namespace shmsim::test {

using testing::Buffer;
using testing::Pe;

inline constexpr int kLineWords = 16;
// Clear of the default staging buffer, even where a strided transfer overruns it.
inline constexpr uint64_t kScratchAt = 160 * 1024;

template <typename T>
__aicore__ __ubuf__ T* scratch() {
  return reinterpret_cast<__ubuf__ T*>(kScratchAt);
}

template <typename T>
__aicore__ AscendC::LocalTensor<T> scratch_tensor(uint32_t bytes) {
  return {AscendC::TPosition::VECCALC, kScratchAt, bytes / static_cast<uint32_t>(sizeof(T))};
}

template <typename T>
__aicore__ AscendC::GlobalTensor<T> tensor(__gm__ T* pointer) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(pointer);
  return tensor;
}

__aicore__ inline int left_pe() {
  return (aclshmem_my_pe() + aclshmem_n_pes() - 1) % aclshmem_n_pes();
}
__aicore__ inline int right_pe() { return (aclshmem_my_pe() + 1) % aclshmem_n_pes(); }

// Bytes that differ from PE to PE, and are never 0.
inline std::vector<uint8_t> pattern(int pe, std::size_t bytes) {
  std::vector<uint8_t> values(bytes);
  for (std::size_t at = 0; at < bytes; ++at) {
    values[at] = 1 + (at * 7 + at / 251 + pe * 31) % 255;
  }
  return values;
}

}  // namespace shmsim::test
