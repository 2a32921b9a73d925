// What all of torch_npu's headers stand on: ACL, its errors and the log.
#pragma once

#include <c10/util/Exception.h>

#include <string>

#include "acl/acl.h"

using std::string;  // Extensions count on the vendor's headers for this.

#define C10_NPU_API __attribute__((visibility("default")))
#define TORCH_NPU_API C10_NPU_API

namespace c10_npu {

// Throws a c10::Error with the reason of the thread's last failure.
[[noreturn]] C10_NPU_API void throw_acl_error(aclError code);

}  // namespace c10_npu

#define NPU_CHECK_ERROR(result, ...)                \
  do {                                              \
    if (const aclError npu_check_code = (result)) { \
      ::c10_npu::throw_acl_error(npu_check_code);   \
    }                                               \
  } while (false)

// Extensions end their messages with one of these.
enum class ErrCode {
  SUC,
  PARAM,
  TYPE,
  VALUE,
  PTR,
  INTERNAL,
  MEMORY,
  NOT_SUPPORT,
  NOT_FOUND,
  UNAVAIL,
  SYSCALL,
  TIMEOUT,
  PERMISSION,
  ACL = 100,
  HCCL = 200,
  GE = 300
};
#define PTA_ERROR(code) ::c10::str("\n[error ", static_cast<int>(code), "]")
#define OPS_ERROR(code) PTA_ERROR(code)

// These go to the vendor's log files, which shmsim does not keep. Extensions warn there of things
// that are normal, such as each library in which they have not found a name.
#define ASCEND_LOGE(...) static_cast<void>(0)
#define ASCEND_LOGW(...) static_cast<void>(0)
#define ASCEND_LOGI(...) static_cast<void>(0)
#define ASCEND_LOGD(...) static_cast<void>(0)
