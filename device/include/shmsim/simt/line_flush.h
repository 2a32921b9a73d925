// The one name that threads and the scalar unit both have for flushing a line of their cache.
#pragma once

#include "shmsim/ascendc/scalar_memory.h"

// The cache of threads holds no data here.
__aicore__ inline void asc_dcci_single(__gm__ void* address) {
  if (shmsim_core->thread_count[0] == 0) {
    shmsim::ascendc::flush_cache_line(address);
  }
}
