#include "kernel_operator.h"

extern "C" __global__ __aicore__ void measure(GM_ADDR number, GM_ADDR workspace,
                                              GM_ADDR /*tiling*/) {
  *reinterpret_cast<__gm__ int64_t*>(number) = workspace - GetSysWorkSpacePtr();
}
