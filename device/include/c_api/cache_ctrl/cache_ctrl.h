// The scalar unit's caches.
#pragma once

#include "shmsim/ascendc/scalar_memory.h"
#include "shmsim/c_api/calls.h"
#include "shmsim/simt/line_flush.h"

namespace shmsim::ascendc::c_api::calls {

__aicore__ inline void asc_dcci_entire_out() { flush_whole_cache(); }
__aicore__ inline void asc_dcci_entire_all() { flush_whole_cache(); }
__aicore__ inline void asc_dcci_entire_atomic() { flush_whole_cache(); }

// Scalar accesses to UB are never cached here.
__aicore__ inline void asc_ub_dcci_single(__ubuf__ void*) {}
SHMSIM_C_CALL void asc_dcci_entire_ub() { SHMSIM_C_ON(2201); }

// Hints. They change no result, and their gain is not modelled.
__aicore__ inline void asc_datacache_preload(__gm__ uint64_t*, int64_t) {}
__aicore__ inline void asc_icache_preload(const void*, int64_t) {}
__aicore__ inline int64_t asc_get_icache_preload_status() { return 0; }

}  // namespace shmsim::ascendc::c_api::calls
