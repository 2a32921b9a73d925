// Kernel launches. `<<<>>>` has no result, so a launch that a card would reject is a finding too.
#include "device/core/launch.h"

#include "device/acl/kernel_settings.h"
#include "device/acl/services.h"
#include "device/acl/stream.h"
#include "device/core/usable_ub.h"
#include "device/findings/finding.h"
#include "device/timing/chip.h"

namespace shmsim::acl {
namespace {

constexpr std::uint64_t kMaxBlocks = 65535;

// Runs the kernels that are called as plain functions.
struct DirectCalls {
  std::unique_ptr<Stream> stream;
};

void submit_kernel(Host& host, Stream& stream, Launch launch) {
  launch.settings = stream.kernel_settings;
  const char* name = launch.operator_type != nullptr ? launch.operator_type : launch.name();
  const Site site = launch.site;
  stream.submit(host, {name, site, [launch = std::move(launch)](Agent& stream) {
                         if (const std::optional<KernelFault> fault = run_kernel(stream, launch)) {
                           refuse(fault->core_type == CoreType::vector
                                      ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION
                                      : ACL_ERROR_RT_AICORE_EXCEPTION,
                                  "kernel {} faulted: {}", launch.name(), fault->message);
                         }
                       }});
}

// Saturates far above any limit.
std::uint64_t volume(const std::uint32_t (&sides)[3]) {
  return std::min(std::uint64_t{sides[0]} * sides[1], kGiB) * sides[2];
}

void require_valid_shape(const Launch& launch) {
  const std::uint64_t blocks = volume(launch.shape.grid);
  require(blocks >= 1 && blocks <= kMaxBlocks, ACL_ERROR_RT_PARAM_INVALID,
          "it asks for {} blocks, and a launch has 1 to {}", blocks, kMaxBlocks);
  const std::uint64_t threads = volume(launch.shape.threads);
  require(threads <= kMaxThreadsPerBlock, ACL_ERROR_RT_PARAM_INVALID,
          "it asks for {} threads, and a block has at most {}", threads, kMaxThreadsPerBlock);
  const std::uint64_t capacity = declarable_ub_bytes(chip(), *launch.kernel);
  const std::uint64_t fixed = launch.kernel->static_ub_bytes;
  const std::uint64_t dynamic = launch.shape.dynamic_ub_bytes;
  require(dynamic <= capacity && fixed + dynamic <= capacity, ACL_ERROR_RT_PARAM_INVALID,
          "it asks for {} bytes of static and {} of dynamic UB, and a core has {}{}", fixed,
          dynamic, capacity, who_has_the_other_ub(chip(), *launch.kernel));
}

void require_fitting_chip(const Launch& launch) {
  if (launch.kernel->arch != chip().arch) {
    fail(FindingKind::unsupported, launch.site,
         fmt::format("kernel {} was built for dav-{}, but the chip {} is dav-{}", launch.name(),
                     raw(launch.kernel->arch), chip().name, raw(chip().arch)),
         {{{}, "change --npu-arch or --chip, so that they agree"}});
  }
}

void call_directly(Host& host, Launch launch) {
  Device* current = current_device(host);
  Device& device = current != nullptr ? *current : Device::get(DeviceId{0});
  std::unique_ptr<Stream>& stream = device.state<DirectCalls>().stream;
  if (!stream) {
    stream = std::make_unique<Stream>(device, nullptr);
  }
  stream->kernel_settings = settings_for_new_streams(device);
  submit_kernel(host, *stream, std::move(launch));
  stream->wait(host);
  stream->pass_on_failure();
}

void require_same_interface(const abi::Kernel& kernel, Site site) {
  if (kernel.version != abi::kVersion) {
    fail(FindingKind::unsupported, site,
         fmt::format("this kernel was built for version {} of shmsim's kernel interface, and the "
                     "library has version {}; build it again",
                     kernel.version, abi::kVersion));
  }
}

aclError launch_from(const void* caller, const abi::Kernel& kernel, const abi::LaunchShape* shape,
                     const void* arguments, size_t argument_bytes) {
  const Site site = Site::called_from(caller);
  require_same_interface(kernel, site);
  constexpr abi::LaunchShape kOneBlock{{1, 1, 1}, {}, 0, nullptr};
  const auto* bytes = static_cast<const std::byte*>(arguments);
  Launch launch{.kernel = &kernel,
                .shape = shape != nullptr ? *shape : kOneBlock,
                .arguments = {bytes, bytes + argument_bytes},
                .site = site,
                .called_directly = shape == nullptr};
  return call({launch.name(), site}, [&](Host& host) { launch_for_user(host, std::move(launch)); });
}

}  // namespace

void launch_for_user(Host& host, Launch launch) {
  require_same_interface(*launch.kernel, launch.site);
  require_fitting_chip(launch);
  try {
    require_valid_shape(launch);
    if (launch.called_directly) {
      call_directly(host, std::move(launch));
    } else {
      const std::shared_ptr<Stream> stream = stream_for_work(host, launch.shape.stream);
      submit_kernel(host, *stream, std::move(launch));
    }
  } catch (const Failure& failure) {
    report(FindingKind::api_misuse, Gravity::certain, host.call.site,
           fmt::format("the launch of {} failed: {}", host.call.name, failure.why));
    throw;
  }
}

const abi::Kernel* starting_together(const abi::Kernel* kernel) {
  abi::Kernel& copy = machine_state<std::map<const abi::Kernel*, abi::Kernel>>()[kernel] = *kernel;
  copy.flags |= abi::kStartTogether;
  return &copy;
}

aclError launch(Host& host, aclrtStream stream, Launch launch) {
  return code_of([&] { submit_kernel(host, *stream_for_work(host, stream), std::move(launch)); });
}

extern "C" void shmsim_launch(const abi::Kernel* kernel, const abi::LaunchShape* shape,
                              const void* arguments, size_t argument_bytes, const void* caller) {
  launch_from(caller, *kernel, shape, arguments, argument_bytes);
}

extern "C" uint32_t shmsim_launch_blocks(const abi::Kernel* kernel, uint32_t blocks, void* stream,
                                         const void* arguments, size_t argument_bytes,
                                         const void* caller) {
  const abi::LaunchShape shape{{blocks, 1, 1}, {}, 0, stream};
  return launch_from(caller, *kernel, &shape, arguments, argument_bytes);
}

}  // namespace shmsim::acl
