// The compiler's own names for register code on dav-3510.
#pragma once

#include "shmsim/ascendc/reg/memory.h"

namespace shmsim::ascendc {

// While it lives, the kernel's code runs on the vector pipe.
class SimdScope {
 public:
  __aicore__ SimdScope() : scope_(shmsim_enter_simd()) {}
  SimdScope(const SimdScope&) = delete;
  SimdScope& operator=(const SimdScope&) = delete;
  __aicore__ ~SimdScope() { shmsim_leave_simd(scope_); }

  __aicore__ bool is_skipped() const { return scope_ == abi::SimdScope::skipped; }

 private:
  abi::SimdScope scope_;
};

}  // namespace shmsim::ascendc

#define __VEC_SCOPE__                                                               \
  if (const ::shmsim::ascendc::SimdScope shmsim_scope; shmsim_scope.is_skipped()) { \
  } else

enum PostUpdate_t { POST_UPDATE };

template <typename T>
__aicore__ inline void vstas(AscendC::Reg::UnalignReg& buffer, __ubuf__ T*& to, int32_t stride,
                             PostUpdate_t) {
  AscendC::Reg::StoreUnAlignPost(to, buffer, stride);
}
template <typename T>
__aicore__ inline void vstas(AscendC::Reg::UnalignReg& buffer, __ubuf__ T* to, int32_t /*offset*/) {
  AscendC::Reg::StoreUnAlignPost(to, buffer);
}
