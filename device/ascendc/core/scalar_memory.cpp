#include "shmsim/ascendc/scalar_memory.h"

#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {

void flush_cache_line(const void* address) {
  Core::current().flush_cache({gm_address(address), 1});
}

void flush_whole_cache() { Core::current().flush_whole_cache(); }

void name_element(Operand element, std::uint32_t bytes) {
  Core& core = Core::current();
  core.expect_tensor_access(space_of(core, element.position), element.address, bytes);
}

}  // namespace shmsim::ascendc
