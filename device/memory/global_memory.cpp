#include "device/memory/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "device/memory/bank_access.h"
#include "device/order/chaos.h"
#include "device/order/observer.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

// Scrambling costs time and touches pages, so only the start of a huge block gets garbage.
constexpr std::uint64_t kMostGarbage = 16 * kMiB;

GmAddress own_copy_of(GmAddress address, const Window* window) {
  if (window == nullptr || window->fabric == nullptr) {
    return address;
  }
  return window->range.start +
         (raw(window->fabric->self()) * window->stride + window->offset(address));
}

// What lies behind those addresses is not the peer's memory, so nothing may touch it unnoticed.
void forbid_remote_parts(const Window& window) {
  ::mprotect(window.backing, window.range.bytes, PROT_NONE);
  for (std::uint32_t pe = 0; pe < window.fabric->members(); ++pe) {
    if (!window.fabric->is_remote(PeId{pe})) {
      ::mprotect(window.backing + pe * window.stride, window.stride, PROT_READ | PROT_WRITE);
    }
  }
}

}  // namespace

GlobalMemory::GlobalMemory()
    : private_bank_memory_(SparseMemory::anonymous("stamps", sizeof(Bank))),
      private_bank_(reinterpret_cast<Bank*>(private_bank_memory_.data())) {}

const Window& GlobalMemory::map(Window window, int file, std::uint64_t offset) {
  auto mapped = std::make_unique<Mapped>(Mapped{window, {}, {}});
  const char* what = file < 0 ? "device memory" : "symmetric memory";
  const std::uint64_t bytes = window.range.bytes;
  void* at = to_pointer(window.range.start);
  // Device code reaches GM only through the machine, so only a host can fault on these addresses.
  if (settings().check && !window.in_host_memory) {
    mapped->forbidden = SparseMemory::forbidden(what, bytes, at);
    at = nullptr;
  }
  mapped->backing = file < 0 ? SparseMemory::anonymous(what, bytes, at)
                             : SparseMemory::of_file(what, bytes, file, offset, at);
  mapped->window.backing = mapped->backing.data();
  if (window.fabric != nullptr && window.fabric->channel() && !window.on_every_island) {
    forbid_remote_parts(mapped->window);
  }
  const Window& result = windows_.emplace_back(std::move(mapped))->window;
  announce(&Observer::on_map, result);
  return result;
}

void GlobalMemory::unmap(const Window& window) {
  announce(&Observer::on_unmap, window);
  allocations.erase(allocations.lower_bound(window.range.start),
                    allocations.lower_bound(window.range.end()));
  std::erase_if(aliases, [&](const Alias& alias) { return window.range.contains(alias.target); });
  std::erase_if(windows_, [&](const auto& mapped) { return &mapped->window == &window; });
  last_found_ = {};
}

const Window* GlobalMemory::find_window(GmAddress address) const {
  for (const auto& mapped : windows_) {
    if (mapped->window.range.contains(address)) {
      return (last_found_ = {mapped->window.range, &mapped->window}).window;
    }
  }
  return nullptr;
}

Home GlobalMemory::home_of(GmAddress address) const {
  const Window* window = window_at(address);
  if (window != nullptr && window->fabric != nullptr &&
      window->owner(address) != window->fabric->self()) {
    return window->fabric->member(window->owner(address)).home;
  }
  return {window == nullptr || window->in_host_memory ? Home::Kind::host : Home::Kind::own,
          false,
          {},
          {}};
}

void GlobalMemory::peek(void* into, GmRange range) const {
  for_each_stripe_piece(range, [&](GmRange piece) {
    const Place place = place_of(piece.start);
    std::byte* target = static_cast<std::byte*>(into) + (piece.start - range.start);
    if (Stamp unwanted; place.is_remote()) [[unlikely]] {
      remote(piece).read(target, kNever, unwanted);
    } else {
      read_whole(place.bank->stripe(piece.start), target, place.data, piece.bytes);
    }
  });
}

void GlobalMemory::find_stamp(GmRange range, Time after, Stamp& latest) const {
  if (const Place place = place_of(range.start); place.is_remote()) [[unlikely]] {
    remote(range).find_stamp(after, latest);
  } else {
    place.bank->stamps.find(range, after, latest);
  }
}

std::optional<Time> GlobalMemory::compare(const Watch& watch) {
  bool differs = false;
  for_each_stripe_piece(watch.range, [&](GmRange piece) {
    const Place place = the<GlobalMemory>().place_of(piece.start);
    const std::byte* seen = &watch.seen[piece.start - watch.range.start];
    const PeId self = place.fabric != nullptr ? place.fabric->self() : PeId{};
    differs = differs ||
              (place.is_remote() ? the<GlobalMemory>().remote(piece).differs_or_watch(seen)
                                 : differs_or_watch(*place.bank, piece, place.data, seen, self));
  });
  if (!differs) {
    return std::nullopt;
  }
  Stamp write;
  the<GlobalMemory>().find_stamp(watch.range, Time{}, write);
  return write.time;
}

const Window* window_at(GmAddress address) { return the<GlobalMemory>().window_at(address); }

GmAddress unaliased(GmAddress address) { return the<GlobalMemory>().unaliased(address); }

const Allocation* allocation_at(GmAddress address) {
  const auto& allocations = the<GlobalMemory>().allocations;
  address = own_copy_of(address, window_at(address));
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) {
    return nullptr;
  }
  const Allocation& block = std::prev(after)->second;
  const std::uint64_t bytes = std::max(block.range.bytes, block.padded_bytes);
  return GmRange{block.range.start, bytes}.contains(address) ? &block : nullptr;
}

void announce_allocation(Agent& host, const Allocation& allocation) {
  GlobalMemory& memory = the<GlobalMemory>();
  memory.allocations.insert_or_assign(allocation.range.start, allocation);
  if (allocation.kind == AllocationKind::device || allocation.kind == AllocationKind::symmetric) {
    the<Chaos>().scramble({memory.place_of(allocation.range.start).data,
                           std::min(allocation.range.bytes, kMostGarbage)});
  }
  announce(&Observer::on_allocate, host, allocation);
}

void announce_free(Agent& host, GmAddress start, const HostCall& call) {
  if (const Allocation* allocation = allocation_at(start)) {
    announce(&Observer::on_free, host, *allocation, call);
    the<GlobalMemory>().allocations.erase(GmAddress{allocation->range.start});
  }
}

}  // namespace shmsim
