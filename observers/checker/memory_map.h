// Which allocation an access lies in, and so which ledger has its history.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/base/operation.h"
#include "device/findings/finding.h"
#include "device/memory/allocation.h"
#include "observers/checker/history/ledger.h"
#include "observers/checker/history/order.h"

namespace shmsim {
class Fabric;
}

namespace shmsim::checker {

// One allocation, or one buffer of a core.
struct Place {
  Ledger* ledger = nullptr;  // Null for memory whose history is not kept.
  Span keys;                 // Bytes outside it are ignored.
  std::uint64_t shift = 0;   // From an address to its key.
  const std::byte* first_byte = nullptr;
  bool starts_unwritten = false;  // And nothing can write it unseen.
  bool is_remote = false;

  std::span<const std::byte> bytes(Span span) const;  // Valid until the next call.
};

// Where one core's buffers lie in the ledger of all buffers.
struct BufferKeys {
  static constexpr std::uint64_t kPerBuffer = 2 * kMiB;  // More than any has bytes.
  // The buffers of one kind lie side by side, so that their histories share pages.
  static constexpr std::uint64_t kPerSpace = (1 << 20) * kPerBuffer;

  const Core* core;
  std::uint64_t first;
  std::array<std::uint64_t, kSpaceCount> used_bytes = {};

  std::uint64_t of(Space space) const { return first + raw(space) * kPerSpace; }
};

class MemoryMap {
 public:
  MemoryMap();

  static std::size_t shared_bytes(std::uint32_t members);
  void join(const Fabric& fabric, std::span<std::byte> shared);
  void leave(const Fabric& fabric);  // Nothing may point to its ledger any more.
  Ledger& ledger_of(const Fabric& fabric) const { return *jobs_.at(&fabric); }
  template <typename Visit>
  void for_each_job(Visit visit) const {
    for (const auto& [fabric, ledger] : jobs_) {
      visit(*ledger);
    }
  }
  Ledger& own_memory() const { return *own_memory_; }
  Ledger& ledger_at(GmAddress address) const;

  BufferKeys& buffers_of(const Core& core);
  void clear(BufferKeys& keys);

  void allocate(const Allocation& allocation);
  void free(const Allocation& allocation, const HostCall& call);
  std::vector<Allocation> live_blocks(const Window& window) const;
  void unmap(const Window& window);

  // A kernel is about to use a pointer that it has made from another.
  void note_derivation(Site site, std::uint64_t base, std::uint64_t pointer);
  // Reports an access that leaves its allocation, or has none.
  Place resolve(const Actor& actor, const Operation& operation, const Access& access);

  // "PE 1's copy of this 4096-byte symmetric allocation", at the line that made it; and its start.
  struct Description {
    SourceLocation where;
    std::string text;
    std::uint64_t start;
  };
  std::optional<Description> describe(std::uint64_t address) const;

 private:
  struct Block {
    Allocation allocation;
    std::optional<HostCall> freed_by;
  };
  // A block as it lies at some address, which may be in a peer's heap.
  struct Found {
    const Block* block;
    std::uint64_t start;
  };

  // A pointer that has left its block for another. It is a fault only if an access starts there.
  struct Stray {
    Site site;
    std::uint64_t pointer;  // In this PE's own copy.
    std::uint64_t base;
  };

  void check_strays(const Actor& actor, const Operation& operation, const Access& access);
  Ledger& buffers() const { return *buffers_; }
  std::optional<Found> block_at_or_before(std::uint64_t address) const;
  Description describe(const Found& found) const;
  Place resolve_gm(const Actor& actor, const Operation& operation, const Access& access);
  Place resolve_host_memory(const Actor& actor, const Access& access);
  void report_outside(const Actor& actor, const Operation& operation, const Access& access,
                      const std::optional<Found>& nearest) const;
  Place remember(const Place& place);

  ProcessDirectory processes_;
  std::unique_ptr<Ledger> own_memory_;
  std::unique_ptr<Ledger> buffers_;
  std::map<const Fabric*, std::unique_ptr<Ledger>> jobs_;
  std::map<std::uint64_t, Block> blocks_;  // A freed one stays until its addresses are reused.
  std::map<const Core*, BufferKeys> buffer_keys_;
  std::deque<Stray> strays_;
  std::array<Place, 8> recent_;
  std::size_t next_recent_ = 0;
};

}  // namespace shmsim::checker
