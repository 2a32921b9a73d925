// The log of operators' host code. Its errors go to standard error, and the rest is off.
#pragma once

#include <stdint.h>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define MSG_LENGTH 1024

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
enum { SLOG = 0, HCCL = 3, APP = 33, GE = 45, ASCENDCL = 48, OP = 63 };

#ifdef __cplusplus
extern "C" {
#endif

int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t type, int32_t level, const char* format, ...);

#ifdef __cplusplus
}
#endif

#define CheckLogLevel AlogCheckDebugLevel
#define REPORT_INNER_ERR_MSG(code, ...) AlogRecord(OP, DLOG_TYPE_RUN, DLOG_ERROR, __VA_ARGS__)
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
