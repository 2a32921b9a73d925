// Runs an extension's own launch. The vendor's operators, which it could also name, are not
// simulated, so it has no inputs, outputs or attributes.
#pragma once

#include <functional>
#include <utility>

#include "torch_npu/csrc/core/npu/DeviceUtils.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
 public:
  OpCommand& Name(const string& name) {
    name_ = name;
    return *this;
  }
  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }
  void Run() { RunOpApi(name_, handler_); }

  static void RunOpApi(const string& name, const PROC_FUNC& handler, bool synchronize = false) {
    TORCH_CHECK_NOT_IMPLEMENTED(handler, "shmsim lacks the vendor's operator ", name);
    const int status = handler();
    TORCH_CHECK(status == 0, name, " failed with ", status);
    if (synchronize) {
      c10_npu::getCurrentNPUStream().synchronize();
    }
  }
  static void RunOpApiV2(const string& name, const PROC_FUNC& handler, bool synchronize = false) {
    RunOpApi(name, handler, synchronize);
  }

 private:
  string name_;
  PROC_FUNC handler_;
};

}  // namespace at_npu::native
