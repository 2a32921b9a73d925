// One symmetric heap: a window with an equal part for each PE, and the blocks in use.
#pragma once

#include <cstdint>
#include <optional>

#include "device/base/units.h"
#include "device/memory/window.h"
#include "runtime/aclshmem/instance/allocator.h"

namespace shmsim::shmem {

class Heap {
 public:
  // The cards keep their barrier words at the front of the device heap. Blocks start where they do
  // there, and so share cache lines and run out of room as they do there.
  static constexpr HeapOffset kFirstDeviceBlock{5 * kMiB + 128 * kKiB + 512};

  Heap(const Window& window, PeId self, std::uint64_t bytes)
      : window_(window),
        own_{base(self), bytes},
        allocator_(window.in_host_memory ? HeapOffset{0} : kFirstDeviceBlock, HeapOffset{bytes}) {}

  const Window& window() const { return window_; }
  GmRange own() const { return own_; }
  GmAddress base(PeId pe) const { return window_.range.start + raw(pe) * window_.stride; }
  GmAddress address(HeapOffset offset) const { return own_.start + raw(offset); }
  HeapOffset offset(GmAddress in_own_part) const { return HeapOffset{in_own_part - own_.start}; }
  GmAddress on(PeId pe, GmAddress in_own_part) const { return base(pe) + raw(offset(in_own_part)); }

  Allocator& allocator() { return allocator_; }

 private:
  const Window& window_;
  GmRange own_;
  Allocator allocator_;
};

}  // namespace shmsim::shmem
