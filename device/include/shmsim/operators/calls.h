// What a package's generated aclnn calls are made of.
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"
#include "shmsim/operators/registry.h"

namespace shmsim::operators {

// The addresses of the inputs, the attributes and the outputs, in that order. An output that has
// an input's name is that input, and is left out.
aclnnStatus prepare(const Package& package, const char* type, const char* call,
                    std::initializer_list<const void*> arguments, uint64_t* workspace_bytes,
                    aclOpExecutor** executor, const void* caller);
aclnnStatus execute(const char* call, void* workspace, uint64_t workspace_bytes,
                    aclOpExecutor* executor, aclrtStream stream, const void* caller);

}  // namespace shmsim::operators
