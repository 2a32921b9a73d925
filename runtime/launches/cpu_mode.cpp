// The vendor's CPU mode. Its GM is pinned host memory, and its kernels run on device 0.
#include <atomic>
#include <map>

#include "device/acl/call.h"
#include "device/acl/memory.h"
#include "device/acl/services.h"
#include "device/findings/finding.h"
#include "device/kernel/launch_syntax.h"
#include "tikicpulib.h"

uint8_t* g_hcclContextReserved[2];

namespace shmsim {
namespace {

std::atomic<KernelMode> g_kernel_mode = KernelMode::MIX_MODE;

struct CpuMode {
  std::map<std::pair<const abi::Kernel*, KernelMode>, abi::Kernel> retyped;
  std::optional<GmAddress> system_workspace;
};

// A kernel that declares no type is compiled for both types of core.
const abi::Kernel* in_mode(const abi::Kernel* kernel, KernelMode mode) {
  if (kernel->type != abi::KernelType::mix_1_2) {
    return kernel;
  }
  constexpr abi::KernelType kTypes[] = {abi::KernelType::mix_1_2, abi::KernelType::mix_1_0,
                                        abi::KernelType::mix_0_1, abi::KernelType::mix_1_1};
  abi::Kernel& copy = machine_state<CpuMode>().retyped[{kernel, mode}] = *kernel;
  copy.type = kTypes[raw(mode)];
  return &copy;
}

std::uint8_t* own_system_workspace(Host& host) {
  std::optional<GmAddress>& workspace = machine_state<CpuMode>().system_workspace;
  if (!workspace) {
    workspace =
        acl::allocate_pinned(host, AscendC::RESERVED_WORKSPACE, AscendC::RESERVED_WORKSPACE);
  }
  return static_cast<std::uint8_t*>(to_pointer(*workspace));
}

}  // namespace

void run_in_cpu_mode(uint32_t blocks, void (*call)(void*), void* state) {
  const HostCall host_call{"ICPU_RUN_KF", SHMSIM_HOST_CALL.site};
  std::optional<KernelCall> called = intercept_kernel([&] { call(state); });
  if (!called) {
    fail(FindingKind::unsupported, host_call.site, "what ICPU_RUN_KF has called is no kernel",
         {{{}, "declare it __global__, and compile its file with shmsim-c++"}});
  }
  acl::call(host_call, [&](Host& host) {
    acl::launch_for_user(host,
                         {.kernel = in_mode(called->kernel, g_kernel_mode),
                          .shape = {{blocks, 1, 1}, {}, 0, nullptr},
                          .arguments = std::move(called->arguments),
                          .site = host_call.site,
                          .called_directly = true,
                          .hccl_contexts = {g_hcclContextReserved[0], g_hcclContextReserved[1]},
                          .system_workspace = own_system_workspace(host)});
  });
}

}  // namespace shmsim

void* AscendC::GmAlloc(size_t bytes) {
  using namespace shmsim;
  void* block = nullptr;
  acl::call(SHMSIM_HOST_CALL, [&](Host& host) {
    block = to_pointer(acl::allocate_pinned(host, bytes, round_up(bytes + 1, kBlockBytes)));
  });
  return block;
}

void AscendC::GmFree(void* block) {
  using namespace shmsim;
  on_machine(SHMSIM_HOST_CALL, [&](Host& host) {
    const Allocation* found = allocation_at(gm_address(block));
    if (found != nullptr && found->kind == AllocationKind::pinned &&
        found->range.start == gm_address(block)) {
      acl::release(host, found->range.start);
    } else if (block != nullptr) {
      report(FindingKind::api_misuse, Gravity::certain, host.call.site,
             "the address given to GmFree is not a live block from GmAlloc");
    }
  });
}

void AscendC::SetKernelMode(KernelMode mode) { shmsim::g_kernel_mode = mode; }
