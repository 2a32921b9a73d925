// Reserved addresses, which can be mapped onto device memory as a second name for it.
#include <algorithm>
#include <map>
#include <system_error>

#include "device/acl/context.h"
#include "device/acl/memory.h"
#include "device/memory/global_memory.h"
#include "device/order/attachments.h"
#include "device/os/sparse_memory.h"

namespace shmsim::acl {
namespace {

struct Reservation {
  SparseMemory addresses;
  bool mapped = false;
};

std::map<GmAddress, Reservation>& reservations() {
  return machine_state<std::map<GmAddress, Reservation>>();
}

Reservation& reservation_at(void* start, bool mapped) {
  const auto found = reservations().find(gm_address(start));
  require(found != reservations().end(), ACL_ERROR_RT_PARAM_INVALID, "no reservation starts at {}",
          start);
  require(found->second.mapped == mapped, ACL_ERROR_RT_PARAM_INVALID, "the reservation is {}",
          mapped ? "not mapped" : "still mapped");
  return found->second;
}

}  // namespace

bool is_reserved(GmAddress address) {
  return std::ranges::any_of(reservations(), [&](const auto& entry) {
    return GmRange{entry.first, entry.second.addresses.bytes()}.contains(address);
  });
}

extern "C" {

aclError aclrtReserveMemAddress(void** address, size_t bytes, size_t alignment, void* wanted,
                                uint64_t /*flags*/) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    output(address) = nullptr;
    require(bytes != 0 && alignment == 0, ACL_ERROR_INVALID_PARAM,
            "the size must not be 0, and the alignment must");
    try {
      SparseMemory addresses = SparseMemory::forbidden("a reservation", bytes, wanted);
      *address = addresses.data();
      reservations().emplace(gm_address(*address), Reservation{std::move(addresses)});
    } catch (const std::system_error& error) {
      refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "{}", error.what());
    }
  });
}

aclError aclrtReleaseMemAddress(void* address) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    reservation_at(address, false);
    reservations().erase(gm_address(address));
  });
}

// The chip's profile decides which link carries the traffic, whichever is asked for.
aclError aclrtMemMapSelectedLink(void* reserved, size_t bytes, void* existing, uint32_t link) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    current_context(host);
    require(link <= ACL_RT_MEM_LINK_IDX_1, ACL_ERROR_INVALID_PARAM, "there is no link {}", link);
    Reservation& reservation = reservation_at(reserved, false);
    require(bytes == reservation.addresses.bytes(), ACL_ERROR_RT_PARAM_INVALID,
            "the size is {}, but {} bytes were reserved", bytes, reservation.addresses.bytes());
    const GmAddress target = unaliased(gm_address(existing));
    require(window_at(target) != nullptr, ACL_ERROR_RT_PARAM_INVALID, "{} is not in device memory",
            existing);
    the<GlobalMemory>().aliases.push_back({{gm_address(reserved), bytes}, target});
    reservation.mapped = true;
  });
}

aclError aclrtUnmapMem(void* reserved) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    reservation_at(reserved, true).mapped = false;
    std::erase_if(the<GlobalMemory>().aliases,
                  [&](const auto& alias) { return alias.range.start == gm_address(reserved); });
  });
}

}  // extern "C"
}  // namespace shmsim::acl
