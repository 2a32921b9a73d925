#include "observers/checker/history/arena.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "device/os/process.h"
#include "device/os/shared_lock.h"

namespace shmsim::checker {
namespace {

// Sizes are powers of two and the midpoints between them.
struct SizeClass {
  std::size_t index;
  std::uint64_t units;
};

SizeClass class_of(std::size_t bytes) {
  const std::uint64_t units = ceil_div(bytes, Arena::kUnitBytes);
  const std::size_t bits = std::bit_width(units - 1);
  const std::uint64_t power = std::uint64_t{1} << bits;
  const std::uint64_t midpoint = power / 4 * 3;
  return units <= midpoint ? SizeClass{2 * bits - 1, midpoint} : SizeClass{2 * bits, power};
}

std::size_t node_bytes(std::size_t size) { return sizeof(Node) + size * sizeof(std::uint32_t); }

// Never destroyed: the machine runs on while the process exits.
std::vector<Arena*>& live_arenas() {
  static auto& arenas = *new std::vector<Arena*>;
  return arenas;
}

}  // namespace

struct Arena::Header {
  struct alignas(64) FreeList {
    SharedLock lock;
    Ref first;  // Each free block starts with the next.
  };

  std::atomic<std::uint64_t> used_units;
  std::array<FreeList, 64> lists;
};

Arena::Arena(std::span<std::byte> memory) : memory_(memory) {
  static std::uint64_t made = 0;
  id_ = ArenaId{++made};
  live_arenas().push_back(this);
}

Arena::~Arena() { std::erase(live_arenas(), this); }

Arena* Arena::find(ArenaId id) {
  const auto found = std::ranges::find(live_arenas(), id, &Arena::id_);
  return found != live_arenas().end() ? *found : nullptr;
}

Ref Arena::allocate(std::size_t bytes) {
  Header& header = *at<Header>(Ref::none);
  const SizeClass size = class_of(bytes);
  if (size.index < spares_.size() && spares_[size.index].count != 0) {
    Spares& spares = spares_[size.index];
    --spares.count;
    const Ref block = std::exchange(spares.first, *at<Ref>(spares.first));
    prefetch(spares.first, bytes);
    return block;
  }
  Header::FreeList& list = header.lists[size.index];
  if (const std::lock_guard held(list.lock); list.first != Ref::none) {
    return std::exchange(list.first, *at<Ref>(list.first));
  }
  const std::uint64_t first = sizeof(Header) / kUnitBytes + header.used_units.fetch_add(size.units);
  if ((first + size.units) * kUnitBytes > memory_.size()) {
    give_up(ExitStatus::cannot_run,
            fmt::format("--check has filled its {} MiB for the history of memory; check the "
                        "program on smaller data",
                        ceil_div(memory_.size(), kMiB)));
  }
  return static_cast<Ref>(first);
}

Ref Arena::allocate_zeroed(std::size_t bytes) {
  const Ref block = allocate(bytes);
  std::memset(at<std::byte>(block), 0, bytes);
  return block;
}

void Arena::free(Ref block, std::size_t bytes) {
  constexpr std::uint32_t kMostSpares = 64;
  const std::size_t index = class_of(bytes).index;
  if (index < spares_.size() && spares_[index].count < kMostSpares) {
    ++spares_[index].count;
    *at<Ref>(block) = std::exchange(spares_[index].first, block);
    return;
  }
  Header::FreeList& list = at<Header>(Ref::none)->lists[index];
  const std::lock_guard held(list.lock);
  *at<Ref>(block) = std::exchange(list.first, block);
}

Ref Arena::make_node(std::size_t size, std::size_t children) {
  const Ref ref = allocate(node_bytes(size));
  Node& made = node(ref);
  made.references.store(1, std::memory_order_relaxed);
  made.children = static_cast<std::uint16_t>(children);
  made.size = static_cast<std::uint16_t>(size);
  return ref;
}

void Arena::destroy(Ref ref) {
  Node& dead = node(ref);
  for (const std::uint32_t child : dead.words().first(dead.children)) {
    drop(Ref{child});
  }
  free(ref, node_bytes(dead.size));
}

Ref NodeCache::keep(Arena& arena, Ref node) {
  slots_[1].reset();
  slots_[1] = std::exchange(slots_[0], Slot{arena.id(), node});
  return node;
}

[[gnu::noinline]] void NodeCache::forget() {
  slots_[0].reset();
  slots_[1].reset();
}

void NodeCache::Slot::reset() {
  if (Arena* owner = arena != ArenaId::none ? Arena::find(arena) : nullptr) {
    owner->drop(node);
  }
  *this = {};
}

}  // namespace shmsim::checker
