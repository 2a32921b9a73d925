#include "observers/checker/memory_map.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <utility>

#include "device/core/core.h"
#include "device/memory/fabric.h"
#include "device/memory/global_memory.h"
#include "device/memory/window.h"
#include "device/os/address_space.h"
#include "device/os/process.h"
#include "observers/checker/core_state.h"
#include "observers/checker/phrases.h"

namespace shmsim::checker {
namespace {

// Addresses only: a page costs memory once it is written.
constexpr std::uint64_t kHistoryBytesPerProcess = 4 * kGiB;

std::span<std::byte> reserve_history() {
  void* memory = mmap(nullptr, kHistoryBytesPerProcess, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    give_up(ExitStatus::cannot_run, "--check cannot reserve address space; see ulimit -v");
  }
  return {static_cast<std::byte*>(memory), kHistoryBytesPerProcess};
}

// From this PE's copy of a symmetric address to the address itself.
std::uint64_t distance_from_own_copy(const Window* window, std::uint64_t address) {
  if (window == nullptr || window->fabric == nullptr) {
    return 0;
  }
  const std::uint64_t owner = raw(window->owner(GmAddress{address}));
  return (owner - raw(window->fabric->self())) * window->stride;
}

std::uint64_t in_own_copy(std::uint64_t address) {
  return address - distance_from_own_copy(window_at(GmAddress{address}), address);
}

const std::byte* host_bytes(std::uint64_t address) {
  return static_cast<const std::byte*>(to_pointer(GmAddress{address}));
}

const char* adjective_for(AllocationKind kind) {
  constexpr std::array kNames{"device", "pinned host", "symmetric", "library"};
  return kNames[raw(kind)];
}

}  // namespace

std::span<const std::byte> Place::bytes(Span span) const {
  if (!is_remote) {
    return {first_byte + (span.begin - keys.begin), span.bytes()};
  }
  static auto& fetched = *new std::vector<std::byte>;
  fetched.resize(span.bytes());
  the<GlobalMemory>().peek(fetched.data(), {GmAddress{span.begin}, span.bytes()});
  return fetched;
}

MemoryMap::MemoryMap()
    : own_memory_(std::make_unique<Ledger>(reserve_history(), processes_)),
      buffers_(std::make_unique<Ledger>(reserve_history(), processes_)) {}

std::size_t MemoryMap::shared_bytes(std::uint32_t members) {
  return std::min(members * kHistoryBytesPerProcess, Arena::kMaxBytes);
}

void MemoryMap::join(const Fabric& fabric, std::span<std::byte> shared) {
  jobs_[&fabric] = std::make_unique<Ledger>(shared, processes_);
}

void MemoryMap::leave(const Fabric& fabric) {
  const std::unique_ptr<Ledger> left = std::move(jobs_.extract(&fabric).mapped());
  own_memory_->forget(*left);
  buffers_->forget(*left);
  for_each_job([&](Ledger& job) { job.forget(*left); });
  recent_ = {};
}

BufferKeys& MemoryMap::buffers_of(const Core& core) {
  const BufferKeys fresh{&core, buffer_keys_.size() * BufferKeys::kPerBuffer};
  return buffer_keys_.try_emplace(&core, fresh).first->second;
}

void MemoryMap::clear(BufferKeys& keys) {
  for (std::size_t space = 0; space < kSpaceCount; ++space) {
    const std::uint64_t first = keys.of(static_cast<Space>(space));
    const std::uint64_t used = round_up(std::exchange(keys.used_bytes[space], 0), 64 * kKiB);
    buffers().shadow().clear({first, first + used}, [](const Record&) {});
  }
}

Ledger& MemoryMap::ledger_at(GmAddress address) const {
  const Window* window = window_at(address);
  return window != nullptr && window->fabric != nullptr ? ledger_of(*window->fabric) : own_memory();
}

void MemoryMap::allocate(const Allocation& allocation) {
  const std::uint64_t start = raw(allocation.range.start);
  auto first = blocks_.lower_bound(start);
  if (first != blocks_.begin() && raw(std::prev(first)->second.allocation.range.end()) > start) {
    --first;
  }
  const std::uint64_t guard = allocation.kind == AllocationKind::device ? kGuardBytes : 0;
  blocks_.erase(first, blocks_.lower_bound(start + allocation.padded_bytes + guard));
  blocks_[start] = {allocation, std::nullopt};
  recent_ = {};
}

void MemoryMap::free(const Allocation& allocation, const HostCall& call) {
  strays_.clear();
  if (window_at(allocation.range.start) == nullptr) {
    blocks_.erase(raw(allocation.range.start));  // The host's allocator may reuse it unseen.
  } else {
    blocks_[raw(allocation.range.start)] = {allocation, call};
  }
  recent_ = {};
}

std::vector<Allocation> MemoryMap::live_blocks(const Window& window) const {
  std::vector<Allocation> live;
  for (const auto& [start, block] : blocks_) {
    if (window.range.contains(GmAddress{start}) && !block.freed_by) {
      live.push_back(block.allocation);
    }
  }
  return live;
}

void MemoryMap::unmap(const Window& window) {
  blocks_.erase(blocks_.lower_bound(raw(window.range.start)),
                blocks_.lower_bound(raw(window.range.end())));
  recent_ = {};
}

std::optional<MemoryMap::Found> MemoryMap::block_at_or_before(std::uint64_t address) const {
  const Window* window = window_at(GmAddress{address});
  const std::uint64_t distance = distance_from_own_copy(window, address);
  const auto next = blocks_.upper_bound(address - distance);
  if (next == blocks_.begin()) {
    return std::nullopt;
  }
  const auto& [start, block] = *std::prev(next);
  const bool near = window == nullptr ? address - start < block.allocation.padded_bytes
                                      : window->range.contains(GmAddress{start});
  return near ? std::optional(Found{&block, start + distance}) : std::nullopt;
}

MemoryMap::Description MemoryMap::describe(const Found& found) const {
  const Allocation& allocation = found.block->allocation;
  const Window* window = window_at(GmAddress{found.start});
  const std::string owner =
      window != nullptr && window->fabric != nullptr
          ? fmt::format("PE {}'s copy of ",
                        raw(window->fabric->member(window->owner(GmAddress{found.start})).number))
          : "";
  return {allocation.call.site.locate(),
          fmt::format("{}this {}-byte {} allocation", owner, allocation.range.bytes,
                      adjective_for(allocation.kind)),
          found.start};
}

std::optional<MemoryMap::Description> MemoryMap::describe(std::uint64_t address) const {
  const std::optional<Found> found = block_at_or_before(address);
  return found ? std::optional(describe(*found)) : std::nullopt;
}

void MemoryMap::note_derivation(Site site, std::uint64_t base, std::uint64_t pointer) {
  constexpr std::size_t kMostStrays = 16;
  if (!strays_.empty()) {
    std::erase_if(strays_, [&](const Stray& stray) {
      return stray.site == site && stray.pointer == in_own_copy(pointer);
    });
  }
  const Span both{std::min(base, pointer), std::max(base, pointer) + 1};
  if (std::ranges::any_of(recent_, [&](const Place& place) { return place.keys.covers(both); })) {
    return;
  }
  const auto programs_block_at = [&](std::uint64_t address) -> const Block* {
    const std::optional<Found> found = block_at_or_before(address);
    const bool holds = found && address - found->start < found->block->allocation.range.bytes &&
                       !found->block->freed_by &&
                       found->block->allocation.kind != AllocationKind::library;
    return holds ? found->block : nullptr;
  };
  const Block* from = programs_block_at(base);
  const Block* to = from != nullptr ? programs_block_at(pointer) : nullptr;
  // Only the distance between two pointers leads from one kind of memory into another.
  if (to != nullptr && to != from && window_at(GmAddress{base}) == window_at(GmAddress{pointer})) {
    if (strays_.size() == kMostStrays) {
      strays_.pop_front();
    }
    strays_.push_back({site, in_own_copy(pointer), in_own_copy(base)});
  }
}

void MemoryMap::check_strays(const Actor& actor, const Operation& operation, const Access& access) {
  const std::uint64_t start = in_own_copy(access.extent.start);
  const auto stray = std::ranges::find_if(strays_, [&](const Stray& known) {
    return known.site == operation.site && known.pointer == start;
  });
  if (stray == strays_.end() ||
      count_repeat(FindingKind::out_of_bounds, Gravity::fault, operation.site)) {
    return;
  }
  const std::uint64_t distance = access.extent.start - start;
  const std::optional<Description> meant = describe(stray->base + distance);
  const std::optional<Description> hit = describe(access.extent.start);
  if (meant && hit) {
    const Span offsets{access.extent.lowest() - meant->start, access.extent.end() - meant->start};
    report(FindingKind::out_of_bounds, Gravity::fault, operation.site,
           fmt::format("{} {} {} through a pointer that has left its allocation for another",
                       shmsim::describe(actor.agent()), verb(access.mode),
                       byte_count(access.extent.bytes())),
           {{meant->where, fmt::format("they would be {} of {}", byte_range(offsets), meant->text)},
            {hit->where, fmt::format("they lie in {}", hit->text)}});
  }
}

Place MemoryMap::resolve(const Actor& actor, const Operation& operation, const Access& access) {
  if (access.space != Space::gm) {
    BufferKeys& keys = access.owner != nullptr ? buffers_of(*access.owner) : actor.core()->buffers;
    const std::uint64_t key = keys.of(access.space);
    std::uint64_t& used = keys.used_bytes[raw(access.space)];
    used = std::min(std::max(used, access.extent.end()), BufferKeys::kPerBuffer);
    return {&buffers(), {key, key + used}, key, keys.core->buffer(access.space), true};
  }
  if (!strays_.empty()) [[unlikely]] {
    check_strays(actor, operation, access);
  }
  const Span bounds{access.extent.lowest(), access.extent.end()};
  for (const Place& place : recent_) {
    if (place.keys.covers(bounds)) {
      return place;
    }
  }
  return resolve_gm(actor, operation, access);
}

Place MemoryMap::remember(const Place& place) {
  return recent_[next_recent_++ % recent_.size()] = place;
}

Place MemoryMap::resolve_gm(const Actor& actor, const Operation& operation, const Access& access) {
  const std::uint64_t lowest = access.extent.lowest();
  const Window* window = window_at(GmAddress{lowest});
  const std::optional<Found> found = block_at_or_before(lowest);
  if (!found && window == nullptr) {
    return resolve_host_memory(actor, access);
  }
  if (!found || found->block->freed_by) {
    report_outside(actor, operation, access, found);
    return {};
  }
  const Allocation& allocation = found->block->allocation;
  const std::uint64_t allowed = access.writes() ? allocation.range.bytes : allocation.padded_bytes;
  if (access.extent.end() - found->start > allowed) {
    report_outside(actor, operation, access, found);
  }
  const bool on_device = window != nullptr && !window->in_host_memory;
  return remember({&ledger_at(GmAddress{lowest}),
                   {found->start, found->start + allocation.range.bytes},
                   0,
                   window == nullptr ? host_bytes(found->start)
                                     : window->backing + (found->start - raw(window->range.start)),
                   on_device && allocation.kind != AllocationKind::library &&
                       allocation.kind != AllocationKind::pinned,
                   the<GlobalMemory>().place_of(GmAddress{lowest}).is_remote()});
}

Place MemoryMap::resolve_host_memory(const Actor& actor, const Access& access) {
  if (actor.core() == nullptr) {
    return {};  // The host's side of a copy.
  }
  const Span bounds{access.extent.lowest(), access.extent.end()};
  if (const Launch* launch = actor.core()->running; launch != nullptr && launch->called_directly) {
    return {&own_memory(), bounds, 0, host_bytes(bounds.begin)};
  }
  if (const std::optional<ImageSegment> segment = image_segment_at(bounds.begin)) {
    return remember({segment->writable ? &own_memory() : nullptr,
                     {segment->start, segment->end},
                     0,
                     host_bytes(segment->start)});
  }
  return {};  // The machine itself reports that.
}

void MemoryMap::report_outside(const Actor& actor, const Operation& operation, const Access& access,
                               const std::optional<Found>& nearest) const {
  const std::uint64_t lowest = access.extent.lowest();
  const bool inside = nearest && lowest - nearest->start < nearest->block->allocation.range.bytes;
  const bool freed = inside && nearest->block->freed_by;
  const FindingKind kind = freed ? FindingKind::use_after_free : FindingKind::out_of_bounds;
  if (count_repeat(kind, Gravity::fault, operation.site)) {
    return;
  }
  std::vector<Note> notes;
  std::string where = "outside every allocation";
  if (nearest) {
    const Description block = describe(*nearest);
    const Span offsets{lowest - block.start, access.extent.end() - block.start};
    notes.push_back(
        {block.where, fmt::format("it touches {} of {}", byte_range(offsets), block.text)});
    if (freed) {
      where = "of an allocation that has been freed";
      const HostCall& call = *nearest->block->freed_by;
      notes.push_back({call.site.locate(), fmt::format("{} freed it here", call.name)});
    } else if (inside) {
      where = fmt::format("and runs {} past the end of its allocation",
                          byte_count(offsets.end - nearest->block->allocation.range.bytes));
    }
  }
  report(kind, Gravity::fault, operation.site,
         fmt::format("{} {} {} {}", shmsim::describe(actor.agent()), verb(access.mode),
                     byte_count(access.extent.bytes()), where),
         std::move(notes));
}

}  // namespace shmsim::checker
