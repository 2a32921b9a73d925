// The address that programs hand to their kernels for cross-core flags.
#include "device/acl/context.h"
#include "device/acl/memory.h"
#include "runtime/rt_ffts.h"

namespace shmsim::acl {
namespace {

// Nothing is kept in it: the machine has the flags.
GmRange hardware_sync_area(Host& host) {
  struct SyncArea {
    GmRange range;
  };
  Device& device = current_context(host)->device;
  GmRange& range = device.state<SyncArea>().range;
  if (range.bytes == 0) {
    range = {allocate_block(host, device, kBlockBytes, kBlockBytes, AllocationKind::library),
             kBlockBytes};
  }
  return range;
}

}  // namespace

extern "C" {

aclError aclrtGetHardwareSyncAddr(void** address) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { output(address) = to_pointer(hardware_sync_area(host).start); });
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const GmRange area = hardware_sync_area(host);
    output(address) = raw(area.start);
    output(bytes) = static_cast<uint32_t>(area.bytes);
  });
}

}  // extern "C"

}  // namespace shmsim::acl
