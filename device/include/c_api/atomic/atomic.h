// Atomic copies into GM.
#pragma once

#include "shmsim/c_api/calls.h"

namespace shmsim::ascendc::c_api::calls {

#define SHMSIM_ATOMIC(kind, suffix, Element)                  \
  __aicore__ inline void asc_set_atomic_##kind##_##suffix() { \
    set_atomic<Element>(AtomicKind::kind);                    \
  }
#define SHMSIM_ATOMICS(suffix, Element) \
  SHMSIM_ATOMIC(add, suffix, Element)   \
  SHMSIM_ATOMIC(max, suffix, Element)   \
  SHMSIM_ATOMIC(min, suffix, Element)
SHMSIM_ATOMICS(float, float)
SHMSIM_ATOMICS(float16, half)
SHMSIM_ATOMICS(bfloat, bfloat16_t)
SHMSIM_ATOMICS(int, int32_t)
SHMSIM_ATOMICS(int16, int16_t)
SHMSIM_ATOMICS(int8, int8_t)
#undef SHMSIM_ATOMICS
#undef SHMSIM_ATOMIC

__aicore__ inline void asc_set_atomic_none() { set_atomic_kind(AtomicKind::none); }

}  // namespace shmsim::ascendc::c_api::calls
