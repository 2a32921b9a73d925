// aclInit, with its configuration file, and aclFinalize.
#include <fstream>
#include <nlohmann/json.hpp>
#include <vector>

#include "device/acl/context.h"
#include "device/acl/kernel_settings.h"
#include "device/base/parse_number.h"

namespace shmsim::acl {
namespace {

struct Initialization {
  std::uint64_t references = 0;
  bool finalised = false;
};

constexpr std::pair<const char*, aclrtDeviceLimit> kLimitKeys[] = {
    {"/StackSize/aicore_stack_size", ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE},
    {"/StackSize/simt_stack_size", ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE},
    {"/StackSize/simt_divergence_stack_size", ACL_RT_DEV_LIMIT_SIMT_DVG_WARP_STACK_SIZE},
    {"/simd_printf_fifo_size_per_core", ACL_RT_DEV_LIMIT_SIMD_PRINTF_FIFO_SIZE_PER_CORE},
    {"/simt_printf_fifo_size", ACL_RT_DEV_LIMIT_SIMT_PRINTF_FIFO_SIZE}};

class Configuration {
 public:
  explicit Configuration(const char* path) : path_(path) {
    std::ifstream file(path);
    std::string text;
    require(file && !std::getline(file, text, '\0').bad(), ACL_ERROR_INVALID_FILE, "cannot read {}",
            path);
    try {
      root_ = text.empty() ? nlohmann::json() : nlohmann::json::parse(text);
    } catch (const nlohmann::json::exception& error) {
      refuse(ACL_ERROR_PARSE_FILE, "{} is not JSON: {}", path, error.what());
    }
  }

  // One file may serve several chips, so limits that this one lacks are passed over.
  std::vector<LimitChoice> limits() const {
    std::vector<LimitChoice> choices;
    for (const auto& [key, limit] : kLimitKeys) {
      if (const nlohmann::json* value = find(key); value != nullptr && chip_has(limit)) {
        require(value->is_number_unsigned(), ACL_ERROR_INVALID_PARAM,
                "{} in {} is {}, but must be a number of bytes", key, path_, value->dump());
        choices.push_back({limit, value->get<std::uint64_t>()});
      }
    }
    return choices;
  }

  std::optional<DeviceId> default_device() const {
    const nlohmann::json* value = find("/defaultDevice/default_device");
    if (value == nullptr) {
      return std::nullopt;
    }
    require(value->is_string(), ACL_ERROR_INVALID_PARAM,
            "default_device in {} is {}, but must be a number in quotes", path_, value->dump());
    try {
      return device_id(parse_number<std::uint32_t>(value->get<std::string>(), 0));
    } catch (const std::invalid_argument& error) {
      refuse(ACL_ERROR_INVALID_PARAM, "default_device in {} is {}, but {}", path_, value->dump(),
             error.what());
    }
  }

 private:
  const nlohmann::json* find(const char* key) const {
    const nlohmann::json::json_pointer pointer(key);
    return root_.contains(pointer) ? &root_.at(pointer) : nullptr;
  }

  const char* path_;
  nlohmann::json root_;
};

// The other keys concern dumps, logs and the vendor's profiler.
void configure_from(const char* path) {
  const Configuration configuration(path);
  const std::optional<DeviceId> device = configuration.default_device();
  set_limits(configuration.limits());
  set_default_device(device);
}

// Returns the references that are left.
std::uint64_t drop_references(bool all) {
  Initialization& state = machine_state<Initialization>();
  require(!state.finalised, ACL_ERROR_REPEAT_FINALIZE, "ACL is finalised already");
  state.references = all || state.references == 0 ? 0 : state.references - 1;
  if (state.references == 0) {
    state.finalised = true;
    set_default_device(std::nullopt);
  }
  return state.references;
}

}  // namespace

extern "C" {

aclError aclInit(const char* config_path) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    Initialization& state = machine_state<Initialization>();
    if (state.references == 0 && config_path != nullptr && *config_path != '\0') {
      configure_from(config_path);
    }
    state.finalised = false;
    require(++state.references == 1, ACL_ERROR_REPEAT_INITIALIZE, "ACL is initialised already");
  });
}

aclError aclFinalize() {
  return call(SHMSIM_HOST_CALL, [](Host&) { drop_references(true); });
}

aclError aclFinalizeReference(uint64_t* references) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    const std::uint64_t left = drop_references(false);
    if (references != nullptr) {
      *references = left;
    }
  });
}

}  // extern "C"
}  // namespace shmsim::acl
