// The logging macros of the vendor's operator libraries.
#pragma once

#include <cstdio>
#include <sstream>
#include <string>

#include "base/alog_pub.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/utils/type_utils.h"

// Programs count on the vendor's headers for these.
using std::string;
using std::vector;

namespace Ops::Base {

inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
  return context != nullptr ? context->GetNodeName() : "nil";
}

inline std::string ToString(ge::DataType type) { return shmsim::operators::name_of(type); }
inline std::string ToString(ge::Format format) { return shmsim::operators::name_of(format); }
inline std::string ToString(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    text += (axis != 0 ? ", " : "") + std::to_string(shape[axis]);
  }
  return text + "]";
}

}  // namespace Ops::Base

#define SHMSIM_OP_LOG(level, name, format, ...)                                        \
  do {                                                                                 \
    if (AlogCheckDebugLevel(OP, level) == 1) {                                         \
      AlogRecord(OP, DLOG_TYPE_DEBUG, level, "%s:%d: %s: " format, __FILE__, __LINE__, \
                 ::Ops::Base::GetOpInfo(name).c_str(), ##__VA_ARGS__);                 \
    }                                                                                  \
  } while (0)
#define OP_LOGD(name, ...) SHMSIM_OP_LOG(DLOG_DEBUG, name, __VA_ARGS__)
#define OP_LOGI(name, ...) SHMSIM_OP_LOG(DLOG_INFO, name, __VA_ARGS__)
#define OP_LOGW(name, ...) SHMSIM_OP_LOG(DLOG_WARN, name, __VA_ARGS__)
#define OP_LOGE(name, ...) SHMSIM_OP_LOG(DLOG_ERROR, name, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE

#define OP_CHECK_IF(condition, log, otherwise) \
  do {                                         \
    if (condition) {                           \
      log;                                     \
      otherwise;                               \
    }                                          \
  } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
