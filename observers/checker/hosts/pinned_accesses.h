// The host's own loads and stores of pinned memory. A thread gathers them, and the checker judges
// them at its next call: until then nothing can order them after any more of the device's work.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "device/base/site.h"
#include "device/os/shared_lock.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

// For any thread. There is one in a process.
class PinnedBlocks {
 public:
  // A block, or the room between two.
  struct Region {
    Span span;
    bool is_pinned;
  };

  static PinnedBlocks& all();

  void add(Span block);
  void remove(Span block);
  Region region_at(std::uint64_t address);
  std::uint32_t version() const { return version_.load(std::memory_order_acquire); }

  // A host and a kernel signal to each other through pinned memory. That order cannot be followed,
  // so from then on the host's accesses are not judged.
  std::atomic<bool> carry_signals = false;

 private:
  SharedLock lock_{};
  std::map<std::uint64_t, std::uint64_t> ends_;  // By start.
  std::atomic<std::uint32_t> version_ = 1;
};

class PinnedAccesses {
 public:
  // The bounds of all that one place of the program has read, or written, in one block.
  struct Bounds {
    Site site;
    bool writes;
    Span span;
  };

  const PinnedBlocks::Region& region_at(std::uint64_t address);
  void add(Site site, Span span, bool writes);
  std::vector<Bounds> take();

 private:
  std::uint32_t version_ = 0;
  std::array<PinnedBlocks::Region, 8> regions_{};  // Lately found.
  std::size_t next_region_ = 0;
  // Invariant: the index has each of them once. The program's places and its blocks bound both.
  std::vector<Bounds> bounds_;
  std::map<std::tuple<Site, std::uint64_t, bool>, std::size_t> index_;
};

}  // namespace shmsim::checker
