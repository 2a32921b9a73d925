#include "tools/operators/declarations.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/operators/types.h"

namespace shmsim::operators {
namespace {

constexpr char kHeader[] = R"(// Written by shmsim from the definition of {type}.
#pragma once

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {{
#endif

__attribute__((visibility("default"))) aclnnStatus {call}GetWorkspaceSize(
    {parameters}uint64_t* workspaceSize, aclOpExecutor** executor);

__attribute__((visibility("default"))) aclnnStatus {call}(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}}
#endif
)";

constexpr char kSource[] = R"(// Written by shmsim from the definition of {type}.
#include "{stem}.h"

#include "shmsim/operators/calls.h"

__attribute__((visibility("hidden"))) const shmsim::operators::Package& SHMSIM_PACKAGE();

aclnnStatus {call}GetWorkspaceSize(
    {parameters}uint64_t* workspaceSize, aclOpExecutor** executor) {{
  return shmsim::operators::prepare(SHMSIM_PACKAGE(), "{type}", __func__, {{{arguments}}},
                                    workspaceSize, executor, __builtin_return_address(0));
}}

aclnnStatus {call}(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {{
  return shmsim::operators::execute(__func__, workspace, workspaceSize, executor, stream,
                                    __builtin_return_address(0));
}}
)";

const char* type_of(const Parameter& parameter) {
  if (parameter.presence == Presence::list) {
    return "const aclTensorList*";
  }
  if (!parameter.is_read_by_tiling || parameter.types.empty()) {
    return "const aclTensor*";
  }
  return parameter.types.front() == ge::DT_FLOAT  ? "const aclFloatArray*"
         : parameter.types.front() == ge::DT_BOOL ? "const aclBoolArray*"
                                                  : "const aclIntArray*";
}

const char* type_of(const Attribute& attribute) {
  constexpr const char* kTypes[] = {"int64_t",
                                    "double",
                                    "bool",
                                    "char*",
                                    "const aclIntArray*",
                                    "const aclFloatArray*",
                                    "const aclBoolArray*"};
  return kTypes[static_cast<int>(attribute.type)];
}

}  // namespace

CallFiles call_files_for(const Operator& op, const std::string& prefix) {
  const Definition& definition = *op.definition;
  std::string parameters;
  std::vector<std::string> arguments;
  // A name may be a keyword, or occur twice.
  const auto add = [&](const auto& entry) {
    const std::string_view type = type_of(entry);
    const std::string name = fmt::format("{}_{}", entry.name, arguments.size());
    parameters += fmt::format("{} {},\n    ", type, name);
    arguments.push_back(type.ends_with('*') ? name : "&" + name);
  };
  std::ranges::for_each(definition.inputs, add);
  std::ranges::for_each(definition.attributes, add);
  for (const Parameter& output : definition.outputs) {
    if (std::ranges::count(definition.inputs, std::string_view(output.name), &Parameter::name) ==
        0) {
      add(output);
    }
  }
  const std::string stem = prefix + "_" + in_snake_case(op.type);
  const auto fill = [&](const char* form) {
    return fmt::format(fmt::runtime(form), fmt::arg("type", op.type), fmt::arg("stem", stem),
                       fmt::arg("call", prefix + op.type), fmt::arg("parameters", parameters),
                       fmt::arg("arguments", fmt::format("{}", fmt::join(arguments, ", "))));
  };
  return {stem, fill(kHeader), fill(kSource)};
}

}  // namespace shmsim::operators
