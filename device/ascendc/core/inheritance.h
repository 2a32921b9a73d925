// A core's registers are not cleared between kernels: a block finds its modes as the last block on
// that core left them. Only InitSocState and TPipe reset them.
#pragma once

#include <string>
#include <utility>

#include "device/core/core.h"

namespace shmsim::ascendc {

void report_inherited(Core& core, const char* call, const char* mode, const std::string& kernel);

// The running block's hold on one mode. `Value{}` is its reset state.
template <typename Value>
class Inheritance {
 public:
  // The library's own kernels, and those that are called as functions, have no part in it.
  Inheritance()
      : core_(Core::current()),
        kernel_(core_.launch().name()),
        left_(core_.launch().internal || core_.launch().called_directly
                  ? nullptr
                  : &core_.agent().template state<Left>()),
        is_in_force_(found() != Value{}) {}

  Value found() const { return left_ != nullptr ? left_->value : Value{}; }
  void override() { is_in_force_ = false; }

  // `call` does what the mode says, which completes "... with".
  void use(const char* call, const char* mode) const {
    if (is_in_force_) [[unlikely]] {
      report_inherited(core_, call, mode, left_->kernel);
    }
  }

  // As the block ends.
  void leave(const Value& value) {
    if (left_ != nullptr && !is_in_force_) {
      left_->value = value;
      left_->kernel = value != Value{} ? kernel_ : "";
    }
  }

 private:
  struct Left {
    Value value{};
    std::string kernel;  // Its library may be gone by the time that it is named.
  };

  Core& core_;
  const char* kernel_;
  Left* left_;
  bool is_in_force_;
};

}  // namespace shmsim::ascendc
