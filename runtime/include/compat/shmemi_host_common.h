// The vendor's logging and checking macros, with the standard headers that their users count on.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "shmem.h"
#include "shmemi_host_def.h"

// `message` is a chain of operands for <<.
#define SHMSIM_LOG(level, message)                                              \
  do {                                                                          \
    if (shmsim::shmem::logs(aclshmem_log::level)) {                             \
      std::ostringstream shmsim_text;                                           \
      shmsim_text << __FILE__ << ':' << __LINE__ << ": " << message;            \
      shmsim::shmem::write_log(aclshmem_log::level, shmsim_text.str().c_str()); \
    }                                                                           \
  } while (false)
#define SHM_LOG_DEBUG(message) SHMSIM_LOG(DEBUG_LEVEL, message)
#define SHM_LOG_INFO(message) SHMSIM_LOG(INFO_LEVEL, message)
#define SHM_LOG_WARN(message) SHMSIM_LOG(WARN_LEVEL, message)
#define SHM_LOG_ERROR(message) SHMSIM_LOG(ERROR_LEVEL, message)

#define SHM_ASSERT_RETURN(condition, status)      \
  do {                                            \
    if (!(condition)) {                           \
      SHM_LOG_ERROR(#condition " does not hold"); \
      return status;                              \
    }                                             \
  } while (false)

#define ACLSHMEM_CHECK_RET(call, ...)                     \
  do {                                                    \
    if (const int32_t shmsim_status = (call)) {           \
      SHM_LOG_ERROR(#call " returned " << shmsim_status); \
      return shmsim_status;                               \
    }                                                     \
  } while (false)
