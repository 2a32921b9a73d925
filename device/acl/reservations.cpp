// Reserved addresses, which can be mapped onto device memory as a second name for it.
#include <algorithm>
#include <map>
#include <system_error>

#include "device/acl/context.h"
#include "device/acl/memory.h"
#include "device/acl/services.h"
#include "device/memory/global_memory.h"
#include "device/order/attachments.h"
#include "device/os/sparse_memory.h"

namespace shmsim::acl {
namespace {

constexpr std::uint64_t kPhysicalPageBytes = 2 * kMiB;

struct Physical {
  static constexpr const char* kNoun = "physical memory";
  GmRange block;
};

struct Reservation {
  SparseMemory addresses;
  // By their start. Those that are a second name for other memory hold nothing.
  std::map<GmAddress, std::shared_ptr<Physical>> mappings = {};
};

std::map<GmAddress, Reservation>& reservations() {
  return machine_state<std::map<GmAddress, Reservation>>();
}

Reservation& reservation_holding(GmRange range) {
  for (auto& [start, reservation] : reservations()) {
    const GmRange whole{start, reservation.addresses.bytes()};
    if (whole.contains(range.start) && range.bytes <= whole.end() - range.start) {
      return reservation;
    }
  }
  refuse(ACL_ERROR_RT_PARAM_INVALID, "no reservation holds {} bytes at {}", range.bytes,
         to_pointer(range.start));
}

Reservation& reservation_at(void* start) {
  const auto found = reservations().find(gm_address(start));
  require(found != reservations().end(), ACL_ERROR_RT_PARAM_INVALID, "no reservation starts at {}",
          start);
  require(found->second.mappings.empty(), ACL_ERROR_RT_PARAM_INVALID,
          "the reservation is still mapped");
  return found->second;
}

void let_go(Host& host, std::shared_ptr<Physical> physical) {
  if (physical.use_count() == 1 && allocation_at(physical->block.start) != nullptr) {
    release(host, physical->block.start);
  }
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
    reservation_at(address);
    reservations().erase(gm_address(address));
  });
}

// The chip's profile decides which link carries the traffic, whichever is asked for.
aclError aclrtMemMapSelectedLink(void* reserved, size_t bytes, void* existing, uint32_t link) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    current_context(host);
    require(link <= ACL_RT_MEM_LINK_IDX_1, ACL_ERROR_INVALID_PARAM, "there is no link {}", link);
    Reservation& reservation = reservation_at(reserved);
    require(bytes == reservation.addresses.bytes(), ACL_ERROR_RT_PARAM_INVALID,
            "the size is {}, but {} bytes were reserved", bytes, reservation.addresses.bytes());
    const GmAddress target = unaliased(gm_address(existing));
    require(window_at(target) != nullptr, ACL_ERROR_RT_PARAM_INVALID, "{} is not in device memory",
            existing);
    the<GlobalMemory>().aliases.push_back({{gm_address(reserved), bytes}, target});
    reservation.mappings[gm_address(reserved)] = nullptr;
  });
}

aclError aclrtUnmapMem(void* reserved) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    auto mapping =
        reservation_holding({gm_address(reserved), 1}).mappings.extract(gm_address(reserved));
    require(!mapping.empty(), ACL_ERROR_RT_PARAM_INVALID, "the reservation is not mapped");
    std::erase_if(the<GlobalMemory>().aliases,
                  [&](const auto& alias) { return alias.range.start == gm_address(reserved); });
    let_go(host, std::move(mapping.mapped()));
  });
}

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp*, aclrtMemGranularityOptions,
                                          size_t* bytes) {
  return answer(__func__, [&] { output(bytes) = kPhysicalPageBytes; });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t bytes,
                             const aclrtPhysicalMemProp* properties, uint64_t) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(handle) = nullptr;
    current_context(host);
    require(bytes != 0 && properties != nullptr, ACL_ERROR_INVALID_PARAM,
            "the size is 0, or the properties are null");
    require(properties->location.type == ACL_MEM_LOCATION_TYPE_DEVICE,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "shmsim lacks physical memory of the host");
    const std::uint64_t whole = std::max<std::uint64_t>(bytes, round_up(bytes, kPhysicalPageBytes));
    const GmAddress start = allocate_block(host, Device::get(device_id(properties->location.id)),
                                           whole, whole, AllocationKind::device);
    *handle = Handles<Physical>::add(std::make_shared<Physical>(Physical{{start, whole}}));
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    std::shared_ptr<Physical> physical = Handles<Physical>::get(handle);
    Handles<Physical>::destroy(handle);
    let_go(host, std::move(physical));
  });
}

aclError aclrtMapMem(void* reserved, size_t bytes, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    const std::shared_ptr<Physical> physical = Handles<Physical>::get(handle);
    require(offset == 0 && bytes != 0 && bytes <= physical->block.bytes, ACL_ERROR_RT_PARAM_INVALID,
            "the offset must be 0, and the size 1 to {}", physical->block.bytes);
    const GmRange range{gm_address(reserved), bytes};
    Reservation& reservation = reservation_holding(range);
    auto& aliases = the<GlobalMemory>().aliases;
    require(
        std::ranges::none_of(aliases, [&](const auto& one) { return one.range.overlaps(range); }),
        ACL_ERROR_RT_PARAM_INVALID, "some of these addresses are mapped already");
    aliases.push_back({range, physical->block.start});
    reservation.mappings[range.start] = physical;
  });
}

}  // extern "C"
}  // namespace shmsim::acl
