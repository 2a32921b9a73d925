// Order between the threads of a block.
#pragma once

#include "shmsim/simt/calls.h"

__aicore__ inline void asc_syncthreads() { shmsim::simt::wait_for_block(); }

// A thread's accesses are carried out in its program order, so fences have nothing to wait for.
__aicore__ inline void asc_threadfence() {}
__aicore__ inline void asc_threadfence_block() {}
