// The compiler's own names for register code on dav-3510.
#pragma once

#include "shmsim/ascendc/reg/memory.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {

// While it lives, the kernel's code runs on the vector pipe.
class SimdScope {
 public:
  __aicore__ SimdScope() : scope_(enter_simd_scope()) {}
  SimdScope(const SimdScope&) = delete;
  SimdScope& operator=(const SimdScope&) = delete;
  __aicore__ ~SimdScope() {
    if (scope_ == Scope::outermost) {
      leave_simd_scope();
    }
  }

  __aicore__ bool is_skipped() const { return scope_ == Scope::skipped; }

 private:
  Scope scope_;
};

}  // namespace shmsim::simt

#define __VEC_SCOPE__                                                            \
  if (const ::shmsim::simt::SimdScope shmsim_scope; shmsim_scope.is_skipped()) { \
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
