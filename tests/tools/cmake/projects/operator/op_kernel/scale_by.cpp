#include "kernel_operator.h"

extern "C" __global__ __aicore__ void scale_by(GM_ADDR x, GM_ADDR bias, GM_ADDR y,
                                               GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA(given, tiling);
  float term = bias != nullptr ? *reinterpret_cast<__gm__ DTYPE_BIAS*>(bias) : 0;
  if (TILING_KEY_IS(1)) {
    term += 0.5F;
  } else if (TILING_KEY_IS(2)) {
    term += EXTRA;
  }
  for (int64_t at = 0; at < given.extent.count; ++at) {
    reinterpret_cast<__gm__ DTYPE_Y*>(y)[at] =
        reinterpret_cast<__gm__ DTYPE_X*>(x)[at] * given.factor + term;
  }
}
