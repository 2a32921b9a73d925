// What the loaded libraries have said of their operators, beyond the public registry.
#pragma once

#include <optional>
#include <string>

#include "shmsim/operators/registry.h"

namespace shmsim::operators {

// The structs that an operator's kernel gets for the records of its host code, as C++.
std::string tiling_declarations(const Operator& of, std::uint64_t key);

// Writes the records of this thread that still stand for a buffer.
void write_bound_records();

struct TemplateInstance {
  std::string arguments;  // With their brackets; empty if the kernel is no template.
  std::optional<std::uint64_t> kernel_type;  // A KernelMetaType.
};

// Empty if the key stands for arguments that no ASCENDC_TPL_ARGS_SEL has.
std::optional<TemplateInstance> instance_for(const Operator& of, std::uint64_t key);
std::uint64_t first_selected_key(const Operator& of);

}  // namespace shmsim::operators
