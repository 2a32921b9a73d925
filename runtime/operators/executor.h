// An aclnn call between its two halves: tiled, and ready to launch.
#pragma once

#include <string>
#include <vector>

#include "device/base/site.h"
#include "device/kernel/launch_syntax.h"
#include "shmsim/operators/calls.h"

// All that fails here throws an acl::Failure with aclnn's code.
struct aclOpExecutor {
  // One of the kernel's: a device address, or bytes whose copy on the device is to be that.
  struct Argument {
    void* address = nullptr;
    std::vector<std::uint8_t> bytes = {};
  };

  aclOpExecutor(const shmsim::operators::Package& package, const shmsim::operators::Operator& op,
                std::initializer_list<const void*> given);

  void launch(const shmsim::HostCall& call, void* workspace, std::uint64_t bytes,
              aclrtStream stream) const;

  const char* type;
  const shmsim::abi::Kernel* kernel = nullptr;
  std::vector<Argument> arguments;  // Up to the workspace.
  std::vector<std::uint8_t> tiling;
  std::vector<std::string> hccl_groups;
  std::uint64_t workspace_bytes = 0;
  std::uint32_t blocks = 0;
  std::uint32_t dynamic_ub_bytes = 0;
  bool starts_together = false;
  bool is_repeatable = false;
};
