// Host internals of the vendor's library that real programs use.
#pragma once

#include "host/shmem_host_def.h"

// Of the current instance. Changing them changes nothing.
extern aclshmem_device_host_state_t g_state;
extern aclshmem_host_state_t g_state_host;

// A barrier between the hosts of all PEs, which waits for no device work.
int32_t aclshmemi_control_barrier_all();

namespace aclshmem_log {
enum log_level : int { DEBUG_LEVEL, INFO_LEVEL, WARN_LEVEL, ERROR_LEVEL, FATAL_LEVEL };
}

namespace shmsim::shmem {
bool logs(aclshmem_log::log_level level);
void write_log(aclshmem_log::log_level level, const char* message);
}  // namespace shmsim::shmem
