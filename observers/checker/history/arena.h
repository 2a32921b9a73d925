// An allocator over zeroed memory that several processes may map at different addresses.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "device/base/units.h"
#include "observers/checker/history/pooled.h"

namespace shmsim::checker {

// A block of an arena, as every process names it.
enum class Ref : std::uint32_t { none };

// An immutable array of words that is freed with its last reference. The first `children` words
// are references to other nodes.
struct Node {
  std::atomic<std::uint32_t> references;
  std::uint16_t children;
  std::uint16_t size;

  std::span<std::uint32_t> words() { return {reinterpret_cast<std::uint32_t*>(this + 1), size}; }
};

// Never reused within a process, unlike an address.
enum class ArenaId : std::uint64_t { none };

class Arena {
 public:
  static constexpr std::uint64_t kUnitBytes = 16;
  static constexpr std::uint64_t kMaxBytes = 32 * kGiB;

  explicit Arena(std::span<std::byte> memory);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();  // It leaves the memory alone.

  ArenaId id() const { return id_; }
  static Arena* find(ArenaId id);  // Null if it is gone.

  // The contents are undefined. Ends the run if the arena is full.
  Ref allocate(std::size_t bytes);
  Ref allocate_zeroed(std::size_t bytes);
  void free(Ref block, std::size_t bytes);

  template <typename T>
  T* at(Ref block) const {
    return reinterpret_cast<T*>(memory_.data() + raw(block) * kUnitBytes);
  }

  void prefetch(Ref block, std::size_t bytes = 1) const {
    checker::prefetch(at<std::byte>(block), bytes);
  }

  // The caller owns the one reference, and fills in the words.
  Ref make_node(std::size_t size, std::size_t children);
  Node& node(Ref ref) const { return *at<Node>(ref); }
  Ref retain(Ref ref) const {
    if (ref != Ref::none) {
      node(ref).references.fetch_add(1, std::memory_order_relaxed);
    }
    return ref;
  }
  void drop(Ref ref) {
    if (ref != Ref::none && node(ref).references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      destroy(ref);
    }
  }

 private:
  struct Header;

  // Small blocks that this process has freed. It takes them again with no lock, and from its cache.
  struct Spares {
    Ref first = Ref::none;  // Each starts with the next.
    std::uint32_t count = 0;
  };

  void destroy(Ref ref);

  std::span<std::byte> memory_;
  ArenaId id_;
  std::array<Spares, 12> spares_;  // By size class.
};

// Remembers the nodes that stand for one private value in the last two arenas to need it. A copy
// starts empty, since it is made in order to be changed.
class NodeCache {
 public:
  NodeCache() = default;
  NodeCache(const NodeCache&) {}
  NodeCache& operator=(const NodeCache&) = delete;
  ~NodeCache() { clear(); }

  Ref find(const Arena& arena) const {
    return slots_[0].arena == arena.id()   ? slots_[0].node
           : slots_[1].arena == arena.id() ? slots_[1].node
                                           : Ref::none;
  }
  // Takes over one reference. The cache may outlive the arena.
  Ref keep(Arena& arena, Ref node);
  // Takes a reference of its own, and forgets all else.
  void replace(Arena& arena, Ref node) {
    clear();
    keep(arena, arena.retain(node));
  }
  void clear() {
    if (slots_[0].arena != ArenaId::none) [[unlikely]] {
      forget();
    }
  }

 private:
  struct Slot {
    ArenaId arena = ArenaId::none;
    Ref node = Ref::none;

    void reset();
  };

  void forget();

  std::array<Slot, 2> slots_;
};

}  // namespace shmsim::checker
