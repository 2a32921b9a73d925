// Running a kernel on the cores of a device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/base/site.h"
#include "device/order/agent.h"
#include "device/order/part.h"
#include "shmsim/abi.h"

namespace shmsim {

// What the host has chosen for the kernels of a device or a stream, or the runtime's defaults.
struct KernelSettings {
  bool saturates = false;  // Floats that overflow; otherwise they follow the INF/NaN mode.
  std::uint64_t core_stack_bytes = abi::kDefaultStackBytes;
  std::uint64_t thread_stack_bytes = 1152;  // Of one SIMT thread.
};

struct Launch {
  const abi::Kernel* kernel;
  abi::LaunchShape shape;
  std::vector<std::byte> arguments;
  Site site;
  bool called_directly = false;  // As a plain function, so its GM may be any host memory.
  // For the runtime's own kernels, which are library code: findings name the host call instead.
  bool internal = false;
  KernelSettings settings{};
  // What the vendor's frameworks give a kernel beside its arguments.
  std::array<void*, 2> hccl_contexts{};
  std::uint8_t* system_workspace = nullptr;  // If it is not the start of the kernel's own.
  std::shared_ptr<const void> keeps{};       // Lives as long as the kernel may still run.
  const char* operator_type = nullptr;       // What profilers call the kernel of an operator.

  const char* name() const { return kernel->site->function; }
  std::uint32_t blocks() const { return shape.grid[0] * shape.grid[1] * shape.grid[2]; }
};

// A core trapped, and the kernel's other cores were stopped where they stood.
struct KernelFault {
  CoreType core_type;
  std::string message;
};

// Holds a kernel back, on its stream's fiber, while it would get ahead of the other PEs.
struct Pacer : Part<Pacer> {
  void (*keep_in_step)(Time time, bool kernel_has_ended);
};

// On a stream's fiber. No more blocks are resident than the chip has cores; the rest run in waves.
// Returns when all have ended, with the stream ordered after them.
std::optional<KernelFault> run_kernel(Agent& stream, const Launch& launch);

}  // namespace shmsim
