// The library's log. It goes to the program's own logger if it has set one; else to standard output
// under SHMEM_LOG_TO_STDOUT=1, to a file in SHMEM_LOG_PATH, or to standard error.
#pragma once

#include <string>

#include "shmemi_host_def.h"

namespace shmsim::shmem {

void log_info(const std::string& message);

// Logs why a call fails, and returns the status for it to return.
int refuse(int status, const std::string& why);

// As each job begins: the level becomes that of SHMEM_LOG_LEVEL, or ERROR.
void reset_log_level();

}  // namespace shmsim::shmem
