#include "runtime/operators/variant.h"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>

#include "aclnn/acl_meta.h"
#include "device/acl/call.h"
#include "device/timing/chip.h"
#include "runtime/operators/kernel_cache.h"
#include "runtime/operators/registry.h"
#include "runtime/operators/types.h"

namespace shmsim::operators {
namespace {

using acl::require;
namespace fs = std::filesystem;

struct Choice {
  const char* name;
  ge::DataType type;
  ge::Format format;
};
using Choices = std::vector<Choice>;

// What a parameter is in one combination. Empty if that is not what the call has.
template <typename Value, typename Same>
std::optional<Value> entry_for(const std::vector<Value>& entries, bool is_free,
                               std::size_t combination, const Value* given, Same same) {
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if ((is_free || entries.size() == 1 || at == combination) &&
        (given == nullptr || same(entries[at], *given))) {
      return entries[at];
    }
  }
  return std::nullopt;
}

bool add_choice(Choices& choices, const Parameter& parameter, std::size_t combination,
                const gert::Tensor* given) {
  Parameter allowed = parameter;
  for (const Choice& earlier : choices) {
    if (parameter.follows != nullptr && std::string_view(earlier.name) == parameter.follows) {
      allowed.types = {earlier.type};
      allowed.formats = {earlier.format};
    }
  }
  if (allowed.formats.empty()) {
    allowed.formats = {ge::FORMAT_ND};
  }
  const auto type = entry_for(allowed.types, allowed.has_free_types, combination,
                              given != nullptr ? &given->type : nullptr, std::equal_to());
  const auto format =
      entry_for(allowed.formats, allowed.has_free_formats, combination,
                given != nullptr ? &given->storage : nullptr, [](ge::Format one, ge::Format other) {
                  return one == other || (is_plain(one) && is_plain(other));
                });
  if (type && format) {
    choices.push_back({parameter.name, *type, *format});
  }
  return type && format;
}

// `call` may be null.
std::optional<Choices> choose(const Configuration& configuration, const gert::TilingContext* call) {
  std::vector<std::pair<const Parameter*, const gert::Tensor*>> all;
  std::size_t combinations = 1;
  const auto add = [&](const std::vector<Parameter>& parameters, auto tensors) {
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      const bool is_given = call != nullptr && !(call->*tensors)[at].empty();
      all.emplace_back(&parameters[at], is_given ? (call->*tensors)[at].data() : nullptr);
      combinations = std::max(combinations, parameters[at].types.size());
    }
  };
  add(configuration.inputs, &gert::TilingContext::inputs);
  add(configuration.outputs, &gert::TilingContext::outputs);
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    Choices choices;
    if (std::ranges::all_of(all, [&](const auto& one) {
          return add_choice(choices, *one.first, combination, one.second);
        })) {
      return choices;
    }
  }
  return std::nullopt;
}

std::string describe_types(const Configuration& configuration, const gert::TilingContext& call) {
  std::vector<std::string> parts;
  const auto add = [&](const std::vector<Parameter>& parameters, const auto& tensors) {
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      if (!tensors[at].empty()) {
        const gert::Tensor& tensor = tensors[at].front();
        parts.push_back(fmt::format("{} {}{}{}", parameters[at].name, name_of(tensor.type),
                                    is_plain(tensor.storage) ? "" : " in ",
                                    is_plain(tensor.storage) ? "" : name_of(tensor.storage)));
      }
    }
  };
  add(configuration.inputs, call.inputs);
  add(configuration.outputs, call.outputs);
  return fmt::format("{}", fmt::join(parts, ", "));
}

fs::path source_of(const Package& package, const Operator& op, const Configuration& configuration) {
  const std::string usual = std::string(configuration.file) + ".cpp";
  fs::path found = fs::path(package.base) / usual;
  for (const Package::Source& source : package.sources) {
    const fs::path path =
        fs::path(package.base) / source.folder / (*source.file ? source.file : usual);
    if (std::string_view(source.type) == op.type) {
      found = path;
      break;
    }
    found = *source.type == '\0' && fs::exists(path) ? path : found;
  }
  require(fs::exists(found), ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
          "the kernel of {} is compiled from {}, which is not there", op.type, found.string());
  return found.lexically_normal();
}

Variant variant_for(const Package& package, const Operator& op, const Configuration& configuration,
                    const Choices& choices, std::uint64_t key, bool is_called) {
  const std::optional<TemplateInstance> instance = instance_for(op, key);
  require(instance.has_value(), ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
          "the tiling key {} of {} stands for arguments that ASCENDC_TPL_SEL does not list", key,
          op.type);
  const fs::path source = source_of(package, op, configuration);
  std::vector<std::string> flags = {fmt::format("--npu-soc={}", configuration.soc),
                                    "--shmsim-entries",
                                    "-DHAVE_WORKSPACE",
                                    "-DHAVE_TILING",
                                    fmt::format("-DTILING_KEY_VAR={}UL", key),
                                    "-w",
                                    "-I" + source.parent_path().string(),
                                    fmt::format("-I{}", package.base)};
  if (instance->kernel_type) {
    flags.push_back(fmt::format("--shmsim-kernel-type={}", *instance->kernel_type));
  }
  for (const Choice& choice : choices) {
    std::string name = choice.name;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    if (const char* spelling = spelling_in_kernels(choice.type)) {
      flags.push_back(fmt::format("-DDTYPE_{}={}", name, spelling));
    }
    flags.push_back(fmt::format("-DORIG_DTYPE_{}={}", name, name_of(choice.type)));
    flags.push_back(fmt::format("-DFORMAT_{}=FORMAT_{}", name, name_of(choice.format)));
  }
  for (const Package::Option& option : package.options) {
    if ((*option.type == '\0' || std::string_view(option.type) == op.type) &&
        (*option.soc == '\0' || simulated_soc(option.soc) == configuration.soc)) {
      flags.emplace_back(option.word);
    }
  }
  return {package, op, key, std::move(flags),
          fmt::format("#include \"shmsim/operators/variant.h\"\n{}#include \"{}\"\n{}"
                      "SHMSIM_OPERATOR_VARIANT({}{})\n",
                      tiling_declarations(op, key), source.filename().string(),
                      is_called ? "SHMSIM_REQUIRE_TESTED_KEY\n" : "", configuration.kernel,
                      instance->arguments)};
}

Configuration configuration_on_chip(const Package& package, const Operator& op) {
  const std::string soc = soc_of_chip();
  const std::optional<Configuration> configuration = configuration_for(op, soc);
  require(configuration.has_value(), ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
          "the definition of {} has no AddConfig for {}, the chip of this run; see --chip", op.type,
          soc);
  require(std::ranges::count(package.socs, soc, simulated_soc) != 0,
          ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
          "the package {} is built for {}, and the chip of this run is {}; see --chip",
          package.name, fmt::join(package.socs, " and "), soc);
  return *configuration;
}

Choices choose_for_call(const Operator& op, const Configuration& configuration,
                        const gert::TilingContext& call) {
  const std::optional<Choices> choices = choose(configuration, &call);
  require(choices.has_value(), ACLNN_ERR_PARAM_INVALID,
          "the definition of {} has no variant for {}", op.type,
          describe_types(configuration, call));
  return *choices;
}

}  // namespace

std::optional<Configuration> configuration_for(const Operator& op, const std::string& soc) {
  const auto& all = op.definition->configurations;
  const auto found =
      std::ranges::find(all, soc, [](const Configuration& one) { return simulated_soc(one.soc); });
  if (found == all.end() || soc.empty()) {
    return std::nullopt;
  }
  const auto merged = [](std::vector<Parameter> usual, const std::vector<Parameter>& changed) {
    for (Parameter& parameter : usual) {
      for (const Parameter& other : changed) {
        parameter = std::string_view(other.name) == parameter.name ? other : parameter;
      }
    }
    return usual;
  };
  const char* usual_name = keep(in_snake_case(op.type).c_str());
  return Configuration{keep(soc.c_str()), merged(op.definition->inputs, found->inputs),
                       merged(op.definition->outputs, found->outputs),
                       found->file != nullptr ? found->file : usual_name,
                       found->kernel != nullptr ? found->kernel : usual_name};
}

void require_known_types(const Package& package, const Operator& op,
                         const gert::TilingContext& call) {
  choose_for_call(op, configuration_on_chip(package, op), call);
}

Variant Variant::of_call(const Package& package, const Operator& op,
                         const gert::TilingContext& call) {
  const Configuration configuration = configuration_on_chip(package, op);
  return variant_for(package, op, configuration, choose_for_call(op, configuration, call),
                     call.GetTilingKey(), true);
}

Variant Variant::first(const Package& package, const Operator& op, const std::string& soc) {
  const Configuration configuration = configuration_for(op, soc).value();
  const std::optional<Choices> choices = choose(configuration, nullptr);
  require(choices.has_value(), ACLNN_ERR_PARAM_INVALID,
          "a parameter in the definition of {} has no data type", op.type);
  return variant_for(package, op, configuration, *choices, first_selected_key(op), false);
}

void Variant::check_syntax() const {
  try {
    check_kernel(package.cache, flags, source);
  } catch (const std::runtime_error& error) {
    acl::refuse(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "the kernel of {} does not compile:\n{}",
                op.type, error.what());
  }
}

KernelCall Variant::load() const {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::vector<std::string>>, KernelCall> loaded;
  const std::lock_guard lock(mutex);
  if (const auto found = loaded.find({source, flags}); found != loaded.end()) {
    return found->second;
  }
  void* library = nullptr;
  try {
    library = ::dlopen(compiled_kernel(package.cache, op.type, flags, source).c_str(), RTLD_NOW);
  } catch (const std::runtime_error& error) {
    require(!std::strstr(error.what(), "the kernel tests other tiling keys"),
            ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
            "tiling has set the key {}, and for these types the kernel of {} has no TILING_KEY_IS "
            "for it",
            key, op.type);
    acl::refuse(ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                "the kernel of {} does not compile for the tiling key {}:\n{}", op.type, key,
                error.what());
  }
  if (library == nullptr) {
    acl::refuse(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "the kernel of {} cannot be loaded: {}", op.type,
                ::dlerror());
  }
  const std::optional<KernelCall> called = intercept_kernel(
      [&] { reinterpret_cast<void (*)()>(::dlsym(library, "shmsim_call_variant"))(); });
  require(called.has_value(), ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
          "the function of {} is not __global__", op.type);
  return loaded[{source, flags}] = *called;
}

}  // namespace shmsim::operators
