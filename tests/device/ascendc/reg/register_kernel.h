// A kernel on an image whose body is a vector function.
#pragma once

#include "tests/device/ascendc/vector/image_kernel.h"

namespace shmsim::test {

using namespace AscendC;
using Reg::LoadDist, Reg::MaskMergeMode, Reg::MaskReg, Reg::RegTensor, Reg::StoreDist;

template <typename T>
__aicore__ __ubuf__ T* at(uint32_t slot) {
  return reinterpret_cast<__ubuf__ T*>(ub<T>(slot).GetPhyAddr());
}

template <typename T>
__simd_callee__ RegTensor<T> loaded(uint32_t slot) {
  RegTensor<T> values;
  Reg::LoadAlign(values, at<T>(slot));
  return values;
}

// Results follow each other from the first slot for them.
template <typename T>
__simd_callee__ void keep(uint32_t index, const RegTensor<T>& values) {
  Reg::StoreAlign(at<T>(kOut) + index * GetVecLen() / sizeof(T), values, Reg::CreateMask<T>());
}

}  // namespace shmsim::test

#define REGISTER_KERNEL(name)                            \
  __simd_vf__ void name##_function();                    \
  IMAGE_KERNEL(name) { asc_vf_call<name##_function>(); } \
  __simd_vf__ void name##_function()
