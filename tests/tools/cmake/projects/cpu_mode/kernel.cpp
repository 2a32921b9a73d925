#include <cstring>

#include "kernel_operator.h"

// What the headers of such tests hold.
#define __aicore__
inline void read_factor(const uint8_t* tiling, int* factor) { std::memcpy(factor, tiling, 4); }

#if DT_INT8 != 2
#error "data types are macros in CPU mode"
#endif

// A program's own form of a call that only other chips have.
template <typename T>
__aicore__ int Copy(const AscendC::LocalTensor<T>&, const AscendC::LocalTensor<T>&, uint32_t) {
  return 16;
}

// Each core writes a line of its own.
extern "C" __global__ __aicore__ void mark(GM_ADDR out, GM_ADDR tiling) {
  int factor = 0;
  read_factor(tiling, &factor);
  const int line = static_cast<int>(AscendC::GetBlockIdx()) + (g_coreType == AscendC::AIC ? 4 : 0);
  const AscendC::LocalTensor<float> none;
  const int stride = Copy(none, none, 0);
  reinterpret_cast<__gm__ int*>(out)[stride * line] = TILING_KEY_IS(7) ? factor : -factor;
}
