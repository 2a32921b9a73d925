// What compiled code says when its objects do not fit the stack that a card would give them.
#include <fmt/core.h>

#include "device/core/core.h"

namespace shmsim {
namespace {

std::string how_to_raise_stack(const Core& core) {
  if (core.registers().thread_count[0] != 0) {
    return "keep large arrays in UB, or raise the limit of a SIMT thread with \"simt_stack_size\" "
           "under \"StackSize\" in aclInit's file, or with "
           "aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE, bytes) before aclrtSetDevice";
  }
  if (core.chip().arch == abi::Arch::dav_2002) {
    return "keep large arrays in UB or GM, as this chip's stack cannot be made larger";
  }
  return fmt::format(
      "keep large arrays in UB or GM, or raise the limit with \"aicore_stack_size\" under "
      "\"StackSize\" in aclInit's file, or with "
      "aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE, bytes) before aclrtSetDevice{}",
      (core.launch().kernel->flags & abi::kDefaultStackOnly) != 0
          ? "; on dav-2201 that counts only for a kernel that is built with -O0"
          : "");
}

}  // namespace
}  // namespace shmsim

void shmsim_overflow_stack(uint64_t needed_bytes) {
  const shmsim::Core& core = shmsim::Core::current();
  const shmsim::abi::CoreRegisters& registers = core.registers();
  shmsim::fail(
      shmsim::FindingKind::out_of_bounds, core.site(),
      fmt::format("{} overflowed {} of {} bytes: local arrays and recursive calls need at least {}",
                  describe(core.agent()),
                  registers.thread_count[0] != 0 ? "a SIMT thread's stack" : "its stack",
                  registers.card_stack_limit, needed_bytes),
      {{{}, shmsim::how_to_raise_stack(core)}});
}
