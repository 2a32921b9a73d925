#include "runtime/aclshmem/host/host_call.h"

#include <fmt/core.h>

#include <map>

#include "device/acl/services.h"
#include "device/core/device.h"
#include "shmemi_host_def.h"

namespace shmsim::shmem {
namespace {

struct Arguments {
  InstanceId instance;
  void (*run)(const void*);
  // The work follows.
};

void enter_kernel(const void* bytes) {
  const auto* arguments = static_cast<const Arguments*>(bytes);
  select_instance(raw(arguments->instance));
  arguments->run(arguments + 1);
}

struct NamedKernel {
  abi::SourceSite definition;
  abi::Kernel kernel;
};

const abi::Kernel& kernel_named(const char* name, abi::Arch arch) {
  NamedKernel& named = machine_state<std::map<const char*, NamedKernel>>()[name];
  named.definition = {"", name, nullptr, 0, 0};
  named.kernel = {abi::kVersion,          arch,   abi::KernelType::vector_only,
                  abi::kFlushCacheAtExit, 0,      &named.definition,
                  enter_kernel,           nullptr};
  return named.kernel;
}

Note why_uninitialised(const HostCall& call) {
  const Site finalized = !machine_started() ? Site{} : on_machine(call, [](Host&) {
    return Instances::all().finalized_at(Instances::all().current_id());
  });
  if (finalized) {
    return {finalized.locate(), "it was finalized here"};
  }
  return {{}, "missing step: call aclshmemx_init_attr first, or select a live instance"};
}

}  // namespace

bool require_instance(const HostCall& call, Gravity gravity) {
  if (!g_state.is_aclshmem_initialized &&
      !count_repeat(FindingKind::api_misuse, gravity, call.site)) {
    report(FindingKind::api_misuse, gravity, call.site,
           fmt::format("the host calls {} while SHMEM is not initialised", call.name),
           {why_uninitialised(call)});
  }
  return g_state.is_aclshmem_initialized;
}

void tell_instance(const HostCall& call, FunctionRef<void(Host&, Instance&)> body) {
  if (require_instance(call, Gravity::certain)) {
    on_machine(call, [&](Host& host) { body(host, *Instances::all().current()); });
  }
}

void check_stream_status(const Host& host, aclError status) {
  if (status == ACL_ERROR_RT_CONTEXT_NULL) {
    report(FindingKind::api_misuse, Gravity::certain, host.call.site,
           fmt::format("{} calls {} on a thread that has no context", describe(host.agent),
                       host.call.name),
           {{{}, "missing step: call aclrtSetDevice or aclrtSetCurrentContext on this thread"}});
  } else if (status != ACL_SUCCESS) {
    report(FindingKind::api_misuse, Gravity::certain, host.call.site,
           fmt::format("{} calls {}, whose stream fails with ACL error {}", describe(host.agent),
                       host.call.name, status));
  }
}

void check_context(Host& host) {
  check_stream_status(host, acl::current_device(host) ? ACL_SUCCESS : ACL_ERROR_RT_CONTEXT_NULL);
}

void require_device_pointer(const Host& host, const void* pointer, const char* role) {
  if (pointer != nullptr && window_at(gm_address(pointer)) == nullptr) {
    fail(FindingKind::out_of_bounds, host.call.site,
         fmt::format("{} calls {} with a {} in host memory", describe(host.agent), host.call.name,
                     role),
         {{{}, "a kernel carries this call out; use memory from aclrtMalloc or aclshmem_malloc"}});
  }
}

void launch_for_host(Host& host, Instance& instance, aclrtStream stream, void (*run)(const void*),
                     const void* argument, std::size_t bytes) {
  if (stream == nullptr) {
    stream = instance.host_state().default_stream;
  }
  const Arguments head{instance.id(), run};
  std::vector<std::byte> arguments(sizeof head + bytes);
  std::memcpy(arguments.data(), &head, sizeof head);
  std::memcpy(arguments.data() + sizeof head, argument, bytes);
  Launch launch{.kernel = &kernel_named(host.call.name, instance.device().chip().arch),
                .shape = {{1, 1, 1}, {}, 0, stream},
                .arguments = std::move(arguments),
                .site = host.call.site,
                .internal = true};
  check_stream_status(host, acl::launch(host, stream, std::move(launch)));
}

void synchronize_library_stream(Host& host, Instance& instance) {
  check_stream_status(host, acl::synchronize(host, instance.host_state().default_stream));
}

}  // namespace shmsim::shmem
