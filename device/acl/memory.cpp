#include "device/acl/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <system_error>

#include "device/acl/context.h"
#include "device/acl/services.h"
#include "device/base/resting_space.h"
#include "device/findings/finding.h"
#include "device/memory/global_memory.h"
#include "device/settings/settings.h"

namespace shmsim::acl {
namespace {

constexpr std::uint64_t kAlignment = 512;
constexpr std::uint64_t kLargeBlockBytes = 2 * kMiB;
constexpr std::uint64_t kComfortableResidentBytes = 256 * kMiB;

struct Block {
  Device* device;  // Null for pinned memory.
  std::uint64_t taken_bytes;
  AllocationKind kind;
};

std::map<GmAddress, Block>& live_blocks() { return machine_state<std::map<GmAddress, Block>>(); }

struct DeviceHeap {
  std::optional<RestingSpace> free;
  GmAddress end_of_freed_blocks{};  // The program's, since the last reset.
  GmAddress end_of_reset_blocks{};
};

DeviceHeap& heap_of(Device& device) {
  DeviceHeap& heap = device.state<DeviceHeap>();
  try {
    const GmRange all = device.memory().range;
    if (!heap.free) {
      heap.free.emplace(
          raw(all.start), all.bytes,
          settings().check
              ? RestingSpace::Limits{.blocks = 1024, .bytes = kGiB, .blocks_past_bytes = 16}
              : RestingSpace::Limits{});
    }
    return heap;
  } catch (const std::system_error& error) {
    refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "{}", error.what());
  }
}

std::uint64_t private_resident_bytes() {
  unsigned long resident_pages = 0;
  unsigned long shared_pages = 0;
  if (std::FILE* file = std::fopen("/proc/self/statm", "re")) {
    if (std::fscanf(file, "%*u %lu %lu", &resident_pages, &shared_pages) != 2) {
      resident_pages = shared_pages = 0;
    }
    std::fclose(file);
  }
  return (resident_pages - shared_pages) * static_cast<std::uint64_t>(getpagesize());
}

// Touching a page again after giving it back is slow, and benchmarks allocate and free the same
// large block around every launch. So pages go back only once the process has grown large. Under
// --check, addresses are reused late, so there is nothing to gain by keeping them.
bool worth_discarding(std::uint64_t bytes) {
  return settings().check ||
         (bytes >= kLargeBlockBytes && private_resident_bytes() > kComfortableResidentBytes);
}

const char* proper_release(AllocationKind kind) {
  switch (kind) {
    case AllocationKind::device:
      return "aclrtFree";
    case AllocationKind::pinned:
      return "aclrtFreeHost";
    case AllocationKind::symmetric:
      return "aclshmem_free";
    case AllocationKind::library:
      break;
  }
  return "the library that owns it";
}

// Returns what is wrong with the address.
std::string report_wrong_free(Host& host, GmAddress address, Gravity gravity) {
  std::string why =
      was_freed_by_reset(address)
          ? "is not a live block: it was freed before, perhaps by the reset of its device"
          : "is not a live block: it was freed before, or never allocated";
  std::vector<Note> notes;
  if (const Allocation* block = allocation_at(address)) {
    why = block->range.start == address
              ? fmt::format("must be freed by {}", proper_release(block->kind))
              : "is not the start of its block";
    notes.push_back(
        {block->call.site.locate(), fmt::format("{} allocated the block here", block->call.name)});
  }
  report(FindingKind::api_misuse, gravity, host.call.site,
         fmt::format("the address given to {} {}", host.call.name, why), std::move(notes));
  return why;
}

void free_user_block(Host& host, void* address, AllocationKind kind) {
  require(address != nullptr, ACL_ERROR_INVALID_PARAM, "the address is null");
  current_context(host);
  const auto found = live_blocks().find(gm_address(address));
  if (found == live_blocks().end() || found->second.kind != kind) {
    // The vendor's own tests expect aclrtFree to take a block of aclrtMallocHost.
    const bool taken = found != live_blocks().end() && found->second.kind == AllocationKind::pinned;
    const std::string why =
        report_wrong_free(host, gm_address(address), taken ? Gravity::fault : Gravity::certain);
    require(taken, ACL_ERROR_RT_PARAM_INVALID, "the address {}", why);
  }
  release_block(host.agent, host.call, found->first);
}

aclError free_after_device(const HostCall& host_call, void* address, AllocationKind kind) {
  return call(host_call, [&](Host& host) {
    wait_for_device(host);
    free_user_block(host, address, kind);
  });
}

void allocate_for_user(Host& host, void** address, std::uint64_t bytes, bool extra_block) {
  output(address) = nullptr;
  require(bytes != 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
  Device& device = current_context(host)->device;
  const std::uint64_t padded_bytes = round_up(bytes, kBlockBytes) + (extra_block ? kBlockBytes : 0);
  *address = to_pointer(allocate_block(host, device, bytes, padded_bytes, AllocationKind::device));
}

bool adds_extra_block(aclrtMemMallocPolicy policy) {
  return chip().arch != abi::Arch::dav_3510 && policy != ACL_MEM_MALLOC_HUGE1G_ONLY &&
         policy != ACL_MEM_MALLOC_HUGE1G_ONLY_P2P;
}

// Whole pages go back to the system, so that a block as large as a symmetric heap costs nothing.
void clear(Device& device, GmRange range) {
  const Window& memory = device.memory();
  const std::uint64_t edge = std::min<std::uint64_t>(range.bytes, getpagesize());
  std::byte* first = memory.backing + memory.offset(range.start);
  std::fill_n(first, edge, std::byte{});
  std::fill_n(first + range.bytes - edge, edge, std::byte{});
  device.discard(range);
}

// The vendor's examples rely on the zeros of memory that is new to the process, so only what the
// program has had before is spoilt. A program may allocate gigabytes around each launch, so only
// the start is.
void spoil_if_reused(Device& device, GmRange range) {
  constexpr std::uint64_t kMostSpoiltBytes = 64 * kKiB;
  constexpr std::byte kHugeInEveryType{
      0x7B};  // A NaN would pass most comparisons with a tolerance.
  const GmAddress end = device.state<DeviceHeap>().end_of_freed_blocks;
  if (range.start < end) {
    const Window& memory = device.memory();
    std::fill_n(memory.backing + memory.offset(range.start),
                std::min({range.bytes, end - range.start, kMostSpoiltBytes}), kHugeInEveryType);
  }
}

}  // namespace

GmAddress allocate_block(Host& host, Device& device, std::uint64_t bytes,
                         std::uint64_t padded_bytes, AllocationKind kind) {
  DeviceHeap& heap = heap_of(device);
  const std::uint64_t taken =
      round_up(padded_bytes, kAlignment) + (settings().check ? kGuardBytes : 0);
  std::optional<std::uint64_t> place;
  if (bytes <= heap.free->bytes()) {  // Any larger size may have wrapped round.
    place = heap.free->take(taken);
  }
  require(place.has_value(), ACL_ERROR_RT_MEMORY_ALLOCATION,
          "device {} has no room for {} bytes; {} are free", raw(device.id()), bytes,
          heap.free->bytes());
  const GmAddress start{*place};
  live_blocks().emplace(start, Block{&device, taken, kind});
  if (kind == AllocationKind::library) {
    clear(device, {start, padded_bytes});
  } else {
    spoil_if_reused(device, {start, padded_bytes});
  }
  announce_allocation(host.agent, {{start, bytes}, padded_bytes, kind, host.call});
  return start;
}

GmAddress allocate_pinned(Host& host, std::uint64_t bytes, std::uint64_t padded_bytes) {
  void* pages =
      mmap(nullptr, padded_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(pages != MAP_FAILED && bytes <= padded_bytes, ACL_ERROR_RT_MEMORY_ALLOCATION,
          "the host has no room for {} bytes", bytes);
  const GmRange range{gm_address(pages), bytes};
  live_blocks().emplace(range.start, Block{nullptr, padded_bytes, AllocationKind::pinned});
  announce_allocation(host.agent, {range, padded_bytes, AllocationKind::pinned, host.call});
  return range.start;
}

void release_block(Agent& by, const HostCall& call, GmAddress start) {
  const Block block = live_blocks().extract(start).mapped();
  const GmRange range{start, block.taken_bytes};
  announce_free(by, start, call);
  if (block.device == nullptr) {
    munmap(to_pointer(start), range.bytes);
    return;
  }
  std::erase_if(the<GlobalMemory>().aliases,  // It may have been shared with other processes.
                [&](const auto& alias) { return range.contains(alias.range.start); });
  if (block.kind == AllocationKind::device) {
    GmAddress& end = block.device->state<DeviceHeap>().end_of_freed_blocks;
    end = std::max(end, range.end());
  }
  block.device->timing().forget(range);
  if (worth_discarding(range.bytes)) {
    block.device->discard(range);
  }
  heap_of(*block.device).free->give_back(raw(range.start), range.bytes);
}

void free_blocks_of(Host& host, Device& device) {
  DeviceHeap& heap = device.state<DeviceHeap>();
  for (auto next = live_blocks().begin(); next != live_blocks().end();) {
    const auto [start, block] = *next++;
    if (block.device == &device && block.kind == AllocationKind::device) {
      release_block(host.agent, host.call, start);
    }
  }
  // What the program had is new again, but for the blocks that libraries keep in between.
  const GmAddress end = std::exchange(heap.end_of_freed_blocks, {});
  heap.end_of_reset_blocks = std::max(heap.end_of_reset_blocks, end);
  if (end == GmAddress{}) {
    return;
  }
  GmAddress gap = device.memory().range.start;
  for (const auto& [start, block] : live_blocks()) {
    if (block.device == &device && start < end) {
      clear(device, {gap, start - gap});
      gap = start + block.taken_bytes;
    }
  }
  if (gap < end) {
    clear(device, {gap, end - gap});
  }
}

bool was_freed_by_reset(GmAddress address) {
  const Window* window = window_at(address);
  return window != nullptr && window->fabric == nullptr &&
         address < window->device->state<DeviceHeap>().end_of_reset_blocks &&
         allocation_at(address) == nullptr;
}

Device* device_at(GmAddress address) {
  const Window* window = window_at(unaliased(address));
  return window != nullptr && !window->in_host_memory ? window->device : nullptr;
}

std::optional<GmAddress> allocate(Host& host, Device& device, std::uint64_t bytes) {
  std::optional<GmAddress> start;
  code_of([&] { start = allocate_block(host, device, bytes, bytes, AllocationKind::library); });
  return start;
}

void release(Host& host, GmAddress start) { release_block(host.agent, host.call, start); }

extern "C" {

aclError aclrtMalloc(void** address, size_t bytes, aclrtMemMallocPolicy policy) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    allocate_for_user(host, address, bytes, adds_extra_block(policy));
  });
}

// The host's cache of device memory is not simulated.
aclError aclrtMallocCached(void** address, size_t bytes, aclrtMemMallocPolicy policy)
    __attribute__((alias("aclrtMalloc")));

aclError aclrtMallocAlign32(void** address, size_t bytes, aclrtMemMallocPolicy) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { allocate_for_user(host, address, bytes, false); });
}

aclError aclrtMallocHost(void** address, size_t bytes) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(address) = nullptr;
    require(bytes != 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
    current_context(host);
    *address = to_pointer(allocate_pinned(host, bytes, bytes));
  });
}

aclError aclrtFree(void* address) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { free_user_block(host, address, AllocationKind::device); });
}

aclError aclrtFreeHost(void* address) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { free_user_block(host, address, AllocationKind::pinned); });
}

aclError aclrtFreeWithDevSync(void* address) {
  return free_after_device(SHMSIM_HOST_CALL, address, AllocationKind::device);
}

aclError aclrtFreeHostWithDevSync(void* address) {
  return free_after_device(SHMSIM_HOST_CALL, address, AllocationKind::pinned);
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free_bytes, size_t* total_bytes) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    Device& device = current_context(host)->device;
    output(free_bytes) = heap_of(device).free->bytes();
    output(total_bytes) = device.memory().range.bytes;
  });
}

aclError aclrtPointerGetAttributes(const void* address, aclrtPtrAttributes* attributes) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    require(address != nullptr, ACL_ERROR_INVALID_PARAM, "the address is null");
    aclrtPtrAttributes& result = output(attributes);
    result = {{0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}, 0, {}};
    if (const Device* device = device_at(gm_address(address))) {
      result = {{raw(device->id()), ACL_MEM_LOCATION_TYPE_DEVICE}, kLargeBlockBytes, {}};
    } else if (allocation_at(gm_address(address)) != nullptr) {
      result = {{0, ACL_MEM_LOCATION_TYPE_HOST}, static_cast<uint32_t>(getpagesize()), {}};
    }
  });
}

aclError aclrtMemGetAddressRange(void* address, void** start, size_t* bytes) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    const Allocation* block = allocation_at(gm_address(address));
    require(block != nullptr, ACL_ERROR_RT_PARAM_INVALID, "no live block holds {}", address);
    output(start) = to_pointer(block->range.start);
    output(bytes) = block->range.bytes;
  });
}

}  // extern "C"
}  // namespace shmsim::acl
