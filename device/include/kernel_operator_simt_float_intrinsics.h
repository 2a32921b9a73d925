// The scalar arithmetic of threads, as it was spelled before SIMT's release.
#pragma once

#include "kernel_operator_simt.h"

namespace AscendC {

#define SHMSIM_SCALAR_OPERATION(Name, operation)                              \
  template <typename T, typename = decltype(shmsim::ElementTypeOf<T>::value)> \
  __aicore__ inline T Name(T x, T y) {                                        \
    return static_cast<T>(x operation y);                                     \
  }
SHMSIM_SCALAR_OPERATION(Add, +)
SHMSIM_SCALAR_OPERATION(Sub, -)
SHMSIM_SCALAR_OPERATION(Mul, *)
SHMSIM_SCALAR_OPERATION(Div, /)
#undef SHMSIM_SCALAR_OPERATION

}  // namespace AscendC
