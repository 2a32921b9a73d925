// The library's log, and the counters that SHMEMI_PROF_START and SHMEMI_PROF_END keep.
#pragma once

#include "host/shmem_host_def.h"

extern "C" {

// Levels run from 0 (DEBUG) to 4 (FATAL). SHMEM_LOG_LEVEL overrides the argument.
int32_t aclshmemx_set_log_level(int level);
// The function then receives the messages in place of the log.
int32_t aclshmemx_set_extern_logger(void (*logger)(int level, const char* message));

// On the PE that SHMEM_CYCLE_PROF_PE names: gives a copy of the counters, which lasts until the
// next call, and prints them if `verbose`. Other PEs get null.
void aclshmemx_get_prof(aclshmem_prof_pe_t** counters, bool verbose);
void aclshmemx_show_prof();

}  // extern "C"
