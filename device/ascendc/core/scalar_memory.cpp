#include "shmsim/ascendc/scalar_memory.h"

#include <fmt/core.h>

#include <cstring>

#include "device/ascendc/core/atomic.h"
#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {
namespace {

AtomicKind kind_of(ScalarAtomic atomic) {
  switch (atomic) {
    case ScalarAtomic::add:
      return AtomicKind::add;
    case ScalarAtomic::max:
      return AtomicKind::max;
    case ScalarAtomic::min:
      return AtomicKind::min;
    default:
      return AtomicKind::none;
  }
}

}  // namespace

void flush_cache_line(const void* address) {
  Core::current().flush_cache({gm_address(address), 1});
}

void flush_whole_cache() { Core::current().flush_whole_cache(); }

std::uint64_t update_word(ScalarAtomic kind, ElementType type, void* address, std::uint64_t value,
                          std::uint64_t expected) {
  Core& core = Core::current();
  const GmRange word = {gm_address(address), bits_of(type) / 8};
  if (raw(word.start) % word.bytes != 0) {
    core.fail(FindingKind::misaligned,
              fmt::format("makes an atomic access of {} bytes at {:#x}, which is not a multiple of "
                          "its size",
                          word.bytes, raw(word.start)));
  }
  std::uint64_t old = 0;
  core.update(word, [&](std::byte* target) {
    std::memcpy(&old, target, word.bytes);
    if (kind != ScalarAtomic::compare_exchange || old == expected) {
      combine({kind_of(kind), type}, target, reinterpret_cast<std::byte*>(&value), word.bytes);
    }
  });
  return old;
}

void name_element(Operand element, std::uint32_t bytes) {
  Core& core = Core::current();
  core.expect_tensor_access(space_of(core, element.position), element.address, bytes);
}

}  // namespace shmsim::ascendc
