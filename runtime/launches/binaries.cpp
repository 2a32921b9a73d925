// Kernels that are loaded from a binary, and launched by name. A binary is a shared library.
#include <dlfcn.h>
#include <unistd.h>

#include <fstream>
#include <mutex>
#include <sstream>

#include "bootstrap/memory_file.h"
#include "device/acl/context.h"
#include "device/acl/services.h"
#include "device/findings/finding.h"
#include "device/memory/global_memory.h"
#include "runtime/rt.h"

namespace shmsim::acl {
namespace {

// Its code stays loaded, since findings and traces point into it.
struct Binary {
  static constexpr const char* kNoun = "binary";
  void* library;
};

struct Function {
  static constexpr const char* kNoun = "function";
  std::weak_ptr<Binary> binary;
  const abi::NamedKernel* named;
};

struct Arguments {
  static constexpr const char* kNoun = "list of arguments";
  std::vector<std::byte> bytes;
};

struct Stubs {
  std::map<const void*, void*> functions;
};

struct Options {
  bool starts_together = false;
  std::uint32_t dynamic_ub_bytes = 0;
};

// On the program's thread, as the library's constructors run.
void* open_library(std::string_view image) {
  static std::mutex mutex;
  static std::map<std::pair<std::size_t, std::size_t>, void*> opened;
  const std::lock_guard lock(mutex);
  void*& library = opened[{image.size(), std::hash<std::string_view>()(image)}];
  if (library == nullptr) {
    // The file stays open, so that no other binary gets its name.
    auto file =
        std::make_unique<bootstrap::Descriptor>(bootstrap::create_memory_file("kernels", 0));
    const std::string path = fmt::format("/proc/{}/fd/{}", ::getpid(), file->get());
    std::ofstream(path, std::ios::binary) << image;
    library = ::dlopen(path.c_str(), RTLD_NOW);
    if (library == nullptr) {
      refuse(ACL_ERROR_RT_PARAM_INVALID,
             "it is no binary from shmsim's ascendc_fatbin_library or ld.lld -m aicorelinux: {}",
             ::dlerror());
    }
    std::ignore = file.release();
  }
  return library;
}

aclError load(const HostCall& host_call, FunctionRef<std::string()> image, void** handle) {
  void* library = nullptr;
  if (const aclError code = answer(host_call.name, [&] { library = open_library(image()); })) {
    return code;
  }
  return call(host_call, [&](Host&) {
    output(handle) = Handles<Binary>::add(std::make_shared<Binary>(Binary{library}));
  });
}

std::string image_at(const void* data, std::size_t bytes) {
  require(data != nullptr, ACL_ERROR_INVALID_PARAM, "the binary is null");
  return {static_cast<const char*>(data), bytes};
}

void* find_function(void* handle, const char* name) {
  const std::shared_ptr<Binary> binary = Handles<Binary>::get(handle);
  require(name != nullptr, ACL_ERROR_INVALID_PARAM, "the name is null");
  const auto* named = static_cast<const abi::NamedKernel*>(
      ::dlsym(binary->library, fmt::format("{}{}", abi::kNamedKernelPrefix, name).c_str()));
  require(named != nullptr, ACL_ERROR_RT_PARAM_INVALID, "the binary has no kernel named '{}'",
          name);
  for (const auto& [known, function] : Handles<Function>::all()) {
    if (function->named == named && function->binary.lock() == binary) {
      return known;
    }
  }
  return Handles<Function>::add(std::make_shared<Function>(Function{binary, named}));
}

Options options_in(const aclrtLaunchKernelCfg* configuration) {
  Options options;
  for (std::size_t at = 0; configuration != nullptr && at < configuration->numAttrs; ++at) {
    const aclrtLaunchKernelAttr& attribute = configuration->attrs[at];
    if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE) {
      options.starts_together = attribute.value.schemMode == 1;
    } else {
      options.dynamic_ub_bytes = attribute.value.dynUBufSize;
    }
  }
  return options;
}

void launch_function(Host& host, void* handle, std::uint32_t blocks, aclrtStream stream,
                     std::span<const std::byte> arguments, Options options) {
  const std::shared_ptr<Function> function = Handles<Function>::get(handle);
  require(!function->binary.expired(), ACL_ERROR_RT_INVALID_HANDLE, "its binary has been unloaded");
  const abi::Kernel* kernel = function->named->kernel;
  require(arguments.data() != nullptr || arguments.empty(), ACL_ERROR_INVALID_PARAM,
          "the arguments are null");
  if (arguments.size() < function->named->argument_bytes) {
    const std::string why =
        fmt::format("{} has {} bytes of arguments, and kernel {} takes {}", host.call.name,
                    arguments.size(), kernel->site->function, function->named->argument_bytes);
    report(FindingKind::api_misuse, Gravity::certain, host.call.site, why);
    refuse(ACL_ERROR_RT_PARAM_INVALID, "{}", why);
  }
  launch_for_user(host, {.kernel = options.starts_together ? starting_together(kernel) : kernel,
                         .shape = {{blocks, 1, 1}, {}, options.dynamic_ub_bytes, stream},
                         .arguments = {arguments.begin(), arguments.end()},
                         .site = host.call.site});
}

void* function_of_stub(const void* stub) {
  const auto& functions = machine_state<Stubs>().functions;
  require(functions.contains(stub), ACL_ERROR_RT_PARAM_INVALID, "no function is registered as {}",
          stub);
  return functions.at(stub);
}

std::span<const std::byte> bytes_at(const void* data, std::size_t bytes) {
  return {static_cast<const std::byte*>(data), bytes};
}

}  // namespace

extern "C" {

aclError aclrtBinaryLoadFromFile(const char* path, aclrtBinaryLoadOptions*,
                                 aclrtBinHandle* binary) {
  const auto image = [&] {
    std::ifstream file(path != nullptr ? path : "", std::ios::binary);
    require(file.is_open(), ACL_ERROR_RT_PARAM_INVALID, "'{}' cannot be read",
            path != nullptr ? path : "");
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
  };
  return load(SHMSIM_HOST_CALL, image, binary);
}

aclError aclrtBinaryLoadFromData(const void* data, size_t bytes, const aclrtBinaryLoadOptions*,
                                 aclrtBinHandle* binary) {
  return load(SHMSIM_HOST_CALL, [&] { return image_at(data, bytes); }, binary);
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binary) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { Handles<Binary>::destroy(binary); });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char* name,
                                aclrtFuncHandle* function) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { output(function) = find_function(binary, name); });
}

aclError aclrtLaunchKernel(aclrtFuncHandle function, uint32_t blocks, const void* arguments,
                           size_t bytes, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const Allocation* block = allocation_at(gm_address(arguments));
    require(block != nullptr && bytes <= block->range.end() - gm_address(arguments),
            ACL_ERROR_RT_PARAM_INVALID, "the arguments are not in a block of device memory");
    std::vector<std::byte> copy(bytes);
    the<GlobalMemory>().peek(copy.data(), {gm_address(arguments), bytes});
    launch_function(host, function, blocks, stream, copy, {});
  });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t blocks,
                                       aclrtStream stream, aclrtLaunchKernelCfg* configuration,
                                       void* arguments, size_t bytes, void*, size_t count) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(count == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "shmsim lacks its placeholders");
    launch_function(host, function, blocks, stream, bytes_at(arguments, bytes),
                    options_in(configuration));
  });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle* arguments) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    Handles<Function>::get(function);
    output(arguments) = Handles<Arguments>::add(std::make_shared<Arguments>());
  });
}

// Each value lies where a parameter of its size would.
aclError aclrtKernelArgsAppend(aclrtArgsHandle arguments, void* value, size_t bytes,
                               aclrtParamHandle* parameter) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    std::vector<std::byte>& all = Handles<Arguments>::get(arguments)->bytes;
    require(value != nullptr && bytes != 0, ACL_ERROR_INVALID_PARAM, "the value is empty");
    output(parameter) = fresh_handle();
    all.resize(round_up(all.size(), bytes % 8 == 0 ? 8 : 4));
    std::ranges::copy(bytes_at(value, bytes), std::back_inserter(all));
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle arguments) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { Handles<Arguments>::get(arguments); });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* configuration, aclrtArgsHandle arguments,
                                     void*) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    launch_function(host, function, blocks, stream, Handles<Arguments>::get(arguments)->bytes,
                    options_in(configuration));
  });
}

rtError_t rtDevBinaryRegister(const rtDevBinary_t* binary, void** handle) {
  const rtDevBinary_t given = binary != nullptr ? *binary : rtDevBinary_t{};
  return load(SHMSIM_HOST_CALL, [&] { return image_at(given.data, given.length); }, handle);
}

rtError_t rtDevBinaryUnRegister(void* handle) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { Handles<Binary>::destroy(handle); });
}

rtError_t rtFunctionRegister(void* handle, const void* stub, const char*, const void* name,
                             uint32_t) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    machine_state<Stubs>().functions[stub] = find_function(handle, static_cast<const char*>(name));
  });
}

rtError_t rtKernelLaunch(const void* stub, uint32_t blocks, void* arguments, uint32_t bytes,
                         rtSmDesc_t*, rtStream_t stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    launch_function(host, function_of_stub(stub), blocks, stream, bytes_at(arguments, bytes), {});
  });
}

rtError_t rtKernelLaunchWithFlagV2(const void* stub, uint32_t blocks, rtArgsEx_t* arguments,
                                   rtSmDesc_t*, rtStream_t stream, uint32_t,
                                   const rtTaskCfgInfo_t* configuration) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(arguments != nullptr, ACL_ERROR_INVALID_PARAM, "the arguments are null");
    require(arguments->hasTiling == 0 && arguments->hostInputInfoNum == 0 &&
                arguments->isNoNeedH2DCopy == 0,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "shmsim lacks tilings and inputs among the arguments");
    const rtTaskCfgInfo_t given = configuration != nullptr ? *configuration : rtTaskCfgInfo_t{};
    launch_function(host, function_of_stub(stub), blocks, stream,
                    bytes_at(arguments->args, arguments->argsSize),
                    {given.schemMode == 1, given.localMemorySize});
  });
}

}  // extern "C"
}  // namespace shmsim::acl
