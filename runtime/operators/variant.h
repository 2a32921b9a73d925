// One build of an operator's kernel: for a chip, a combination of types and a tiling key. It is
// compiled from the project's own sources when it is first called.
#pragma once

#include <string>

#include "device/kernel/launch_syntax.h"
#include "exe_graph/runtime/tiling_context.h"
#include "shmsim/operators/registry.h"

namespace shmsim::operators {

// All of these throw an acl::Failure with aclnn's code.
struct Variant {
  // For the call's types and key, on the simulated chip.
  static Variant of_call(const Package& package, const Operator& op,
                         const gert::TilingContext& call);
  // The first that the definition has for the chip.
  static Variant first(const Package& package, const Operator& op, const std::string& soc);

  KernelCall load() const;
  void check_syntax() const;

  const Package& package;
  const Operator& op;
  std::uint64_t key;
  std::vector<std::string> flags;
  std::string source;
};

// With that chip's changes. Empty if the operator is not for it.
std::optional<Configuration> configuration_for(const Operator& op, const std::string& soc);

// Throws unless the definition has the call's types for the simulated chip.
void require_known_types(const Package& package, const Operator& op,
                         const gert::TilingContext& call);

}  // namespace shmsim::operators
