// Time stamps and marks for profilers, from a kernel.
#pragma once

#include "shmsim/abi.h"
#include "shmsim/simt/calls.h"
#include "utils/debug/asc_printf.h"

__aicore__ inline void asc_time_stamp([[maybe_unused]] uint32_t tag) {
#ifdef ASCENDC_TIME_STAMP_ON
  printf("descId is %u, timeStamp is %ld.\n", tag, shmsim_system_cycle());
#endif
}

#ifdef SHMSIM_KERNEL_LANGUAGE
// In cycles of the core.
__aicore__ inline uint64_t clock() { return shmsim::simt::core_cycles(); }
#endif

// These steer the vendor's profiler. A trace of shmsim always covers the whole kernel.
__aicore__ inline void asc_prof_start() {}
__aicore__ inline void asc_prof_stop() {}
template <pipe_t = PIPE_S, uint16_t = 0>
__aicore__ inline void asc_mark_stamp(uint16_t = 0) {}
#define TRACE_START(...)
#define TRACE_STOP(...)

namespace AscendC {
template <pipe_t, uint16_t = 0>
__aicore__ inline void MarkStamp(uint16_t = 0) {}
__aicore__ inline void MetricsProfStart() {}
__aicore__ inline void MetricsProfStop() {}
}  // namespace AscendC
