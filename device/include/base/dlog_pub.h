// The older calls of the same log.
#pragma once

#include "base/alog_pub.h"

#ifdef __cplusplus
extern "C" {
#endif

void DlogRecord(int32_t module, int32_t level, const char* format, ...);
void DlogFlush(void);

#ifdef __cplusplus
}
#endif

#define SHMSIM_DLOG(module, level, format, ...) \
  DlogRecord(module, level, "[%s:%d]" format, __FILE__, __LINE__, ##__VA_ARGS__)
#define dlog_debug(module, ...) SHMSIM_DLOG(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) SHMSIM_DLOG(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) SHMSIM_DLOG(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) SHMSIM_DLOG(module, DLOG_ERROR, __VA_ARGS__)
