// The aclnn calls of an operator, as C++.
#pragma once

#include <string>

#include "shmsim/operators/registry.h"

namespace shmsim::operators {

struct CallFiles {
  std::string stem;  // Of both files' names.
  std::string header;
  std::string source;
};

// The prefix is "aclnn", unless the project wraps the calls in its own of that name.
CallFiles call_files_for(const Operator& op, const std::string& prefix);

}  // namespace shmsim::operators
