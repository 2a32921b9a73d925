// Memory that belongs to one running block and is neither GM nor one of the core's buffers: its
// block-local variables, and its stack as seen from a SIMT thread.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shmsim {

// Compiled code touches the running stack itself, and asks this about any other address.
bool is_private(const void* address);

// While it lives, the stack that was running when it began stays private.
class SuspendedStack {
 public:
  SuspendedStack();
  SuspendedStack(const SuspendedStack&) = delete;
  SuspendedStack& operator=(const SuspendedStack&) = delete;
  ~SuspendedStack();
};

}  // namespace shmsim
