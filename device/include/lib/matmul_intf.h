// The high-level Matmul class is not simulated. Including this header is harmless; using it is not.
#pragma once

#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };

namespace AscendC {

template <TPosition position, CubeFormat, typename T, auto...>
struct MatmulType {
  static_assert(shmsim::ascendc::kSimulated<T>,
                "shmsim does not simulate the high-level Matmul class; write the product with "
                "LoadData, Mmad and Fixpipe");
};

template <typename A, typename B, typename C, typename Bias = C, const auto&...>
class Matmul : A {};
template <typename A, typename B, typename C, typename Bias = C, const auto&...>
class MatmulImpl : A {};

}  // namespace AscendC

namespace matmul = AscendC;
