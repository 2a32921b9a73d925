// The first half of an aclnn call: from its arguments, through tiling, to a variant of the kernel.
#include <cstring>

#include "device/acl/call.h"
#include "runtime/operators/arguments.h"
#include "runtime/operators/executor.h"
#include "runtime/operators/registry.h"
#include "runtime/operators/types.h"
#include "runtime/operators/variant.h"

namespace shmsim::operators {
namespace {

using acl::require;
using Argument = aclOpExecutor::Argument;
using Bytes = std::vector<std::uint8_t>;

template <typename T>
void append(Bytes& bytes, const T* values, std::size_t count = 1) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values);
  bytes.insert(bytes.end(), first, first + count * sizeof(T));
}

template <typename Array>
std::size_t append_array(Bytes& bytes, const void* array) {
  const auto* given = static_cast<const Array*>(array);
  if (given != nullptr) {
    append(bytes, given->values.data(), given->values.size());
  }
  return given != nullptr ? given->values.size() : 0;
}

// As a gert::ContinuousVector.
template <typename Array>
Bytes counted(const void* array) {
  Bytes bytes(sizeof(std::size_t));
  const std::size_t count = append_array<Array>(bytes, array);
  std::memcpy(bytes.data(), &count, sizeof count);
  return bytes;
}

Bytes value_of(const Attribute& attribute, const void* given) {
  Bytes bytes;
  switch (attribute.type) {
    case AttributeType::integer:
      append(bytes, static_cast<const std::int64_t*>(given));
      break;
    case AttributeType::real: {
      const auto narrow = static_cast<float>(*static_cast<const double*>(given));
      append(bytes, &narrow);
      break;
    }
    case AttributeType::boolean:
      append(bytes, static_cast<const bool*>(given));
      break;
    case AttributeType::text: {
      const char* text =
          given != nullptr ? static_cast<const char*>(given) : attribute.default_text;
      append(bytes, text, std::strlen(text) + 1);
      break;
    }
    case AttributeType::integers:
      return counted<aclIntArray>(given);
    case AttributeType::reals:
      return counted<aclFloatArray>(given);
    case AttributeType::booleans:
      return counted<aclBoolArray>(given);
  }
  bytes.resize(std::max(bytes.size(), sizeof(std::uint64_t)));
  return bytes;
}

const aclTensor& usable(const aclTensor* tensor, const Parameter& parameter) {
  require(tensor != nullptr, ACLNN_ERR_PARAM_NULLPTR, "a tensor of '{}' is null", parameter.name);
  require(tensor->is_contiguous, ACLNN_ERR_INNER,
          "'{}' is not contiguous, and shmsim lacks the copy that would make it so",
          parameter.name);
  return *tensor;
}

// As AscendC::ListTensorDesc reads it.
Argument read_list(const aclTensorList& list, const Parameter& parameter,
                   std::vector<gert::Tensor>& tensors) {
  std::vector<std::uint64_t> words(1);
  std::vector<std::uint64_t> addresses;
  for (const aclTensor* one : list.tensors) {
    const gert::Shape& shape =
        tensors.emplace_back(usable(one, parameter).described).GetStorageShape();
    words.push_back(std::uint64_t{1} << 32 | shape.GetDimNum());
    for (std::size_t axis = 0; axis < std::max<std::size_t>(shape.GetDimNum(), 1); ++axis) {
      words.push_back(shape[axis]);
    }
    addresses.push_back(raw(gm_address(one->data)));
  }
  words.front() = words.size() * sizeof words.front();
  Argument argument;
  append(argument.bytes, words.data(), words.size());
  append(argument.bytes, addresses.data(), addresses.size());
  return argument;
}

Argument read_values(const void* array, const Parameter& parameter,
                     std::vector<gert::Tensor>& tensors) {
  gert::Tensor& tensor = tensors.emplace_back();
  tensor.type = parameter.types.at(0);
  require(tensor.type == ge::DT_FLOAT || tensor.type == ge::DT_BOOL || tensor.type == ge::DT_INT64,
          ACLNN_ERR_INNER, "shmsim lacks ValueDepend for '{}', which is {}", parameter.name,
          name_of(tensor.type));
  const auto count = static_cast<std::int64_t>(
      tensor.type == ge::DT_FLOAT  ? append_array<aclFloatArray>(tensor.values, array)
      : tensor.type == ge::DT_BOOL ? append_array<aclBoolArray>(tensor.values, array)
                                   : append_array<aclIntArray>(tensor.values, array));
  tensor.shape = {{count}, {count}};
  return {nullptr, tensor.values};
}

Argument read_parameter(const Parameter& parameter, const void* given,
                        std::vector<gert::Tensor>& tensors) {
  if (given == nullptr) {
    require(parameter.presence == Presence::optional, ACLNN_ERR_PARAM_NULLPTR, "'{}' is null",
            parameter.name);
    return {};
  }
  if (parameter.presence == Presence::list) {
    return read_list(*static_cast<const aclTensorList*>(given), parameter, tensors);
  }
  if (parameter.is_read_by_tiling) {
    return read_values(given, parameter, tensors);
  }
  const aclTensor& tensor = usable(static_cast<const aclTensor*>(given), parameter);
  tensors.push_back(tensor.described);
  return {tensor.data};
}

std::vector<Argument> read_call(const Definition& definition, const void* const* given,
                                gert::TilingContext& call) {
  const void* const* inputs = given;
  std::vector<Argument> arguments;
  for (const Parameter& input : definition.inputs) {
    arguments.push_back(read_parameter(input, *given++, call.inputs.emplace_back()));
  }
  for (const Attribute& attribute : definition.attributes) {
    call.attributes.values.push_back(value_of(attribute, *given++));
  }
  for (const Parameter& output : definition.outputs) {
    const auto same =
        std::ranges::find(definition.inputs, std::string_view(output.name), &Parameter::name);
    arguments.push_back(read_parameter(
        output,
        same != definition.inputs.end() ? inputs[same - definition.inputs.begin()] : *given++,
        call.outputs.emplace_back()));
  }
  return arguments;
}

void run_tiling(const Operator& op, gert::TilingContext& call) {
  require(op.tile != nullptr, ACLNN_ERR_INNER, "{} has no tiling function", op.type);
  std::shared_ptr<void> compile_info;
  if (op.parse != nullptr) {
    gert::TilingParseContext parsing;
    static_cast<gert::ExtendedKernelContext&>(parsing) = call;
    compile_info = op.make_compile_info();
    call.compile_info = parsing.compile_info = compile_info.get();
    require(op.parse(&parsing) == ge::GRAPH_SUCCESS, ACLNN_ERR_INNER_TILING_ERROR,
            "the TilingParse function of {} has failed", op.type);
  }
  const ge::graphStatus status = op.tile(&call);
  write_bound_records();
  require(status == ge::GRAPH_SUCCESS, ACLNN_ERR_INNER_TILING_ERROR,
          "the tiling function of {} refuses these arguments", op.type);
  const gert::TilingData& data = *call.GetRawTilingData();
  require(data.GetDataSize() <= data.GetCapacity(), ACLNN_ERR_INNER,
          "the tiling data of {} has {} bytes, and there is room for {}", op.type,
          data.GetDataSize(), data.GetCapacity());
}

}  // namespace
}  // namespace shmsim::operators

aclOpExecutor::aclOpExecutor(const shmsim::operators::Package& package,
                             const shmsim::operators::Operator& op,
                             std::initializer_list<const void*> given)
    : type(op.type) {
  using namespace shmsim::operators;
  require(op.definition != nullptr, ACLNN_ERR_INNER,
          "the definition of {} is not among the sources of the package's TILING library", op.type);
  gert::TilingContext call;
  call.type = op.type;
  arguments = read_call(*op.definition, given.begin(), call);
  require_known_types(package, op, call);
  run_tiling(op, call);

  const shmsim::KernelCall variant = Variant::of_call(package, op, call).load();
  const std::size_t parameters = variant.arguments.size() / sizeof(void*);
  require(parameters == arguments.size() + 2, ACLNN_ERR_INNER,
          "the kernel of {} has {} parameters, and its definition gives it {} tensors, a workspace "
          "and a tiling",
          op.type, parameters, arguments.size());
  kernel = variant.kernel;
  const gert::TilingData& data = *call.GetRawTilingData();
  append(tiling, static_cast<const std::uint8_t*>(data.GetData()), data.GetDataSize());
  const std::size_t workspaces = call.GetWorkspaceNum();
  require(workspaces <= 1, ACLNN_ERR_INNER, "{} asks for {} workspaces, and a kernel has one",
          op.type, workspaces);
  workspace_bytes = *call.GetWorkspaceSizes(1);
  blocks = call.GetBlockDim();
  dynamic_ub_bytes = call.GetDynUBufSize();
  starts_together = call.GetScheduleMode() == 1;
  for (const std::string_view group : op.definition->hccl_groups) {
    const auto& attributes = op.definition->attributes;
    const auto found = std::ranges::find(attributes, group, &Attribute::name);
    require(found != attributes.end() && found->type == AttributeType::text, ACLNN_ERR_INNER,
            "the HcclGroup '{}' of {} is no String attribute", group, op.type);
    hccl_groups.emplace_back(call.attributes.GetStr(found - attributes.begin()));
  }
}
