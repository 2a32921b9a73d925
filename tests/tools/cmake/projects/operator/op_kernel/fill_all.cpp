#include "fill_keys.h"
#include "kernel_operator.h"

template <typename T, int value>
__global__ __aicore__ void fill_all(GM_ADDR ys, GM_ADDR /*workspace*/, GM_ADDR /*tiling*/) {
  const AscendC::ListTensorDesc list(ys);
  for (uint32_t index = 0; index < list.GetSize(); ++index) {
    *list.GetDataPtr<T>(index) = value + index;
  }
}
