// The GM address space of this process: its windows, and the blocks allocated in them.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "device/base/operation.h"
#include "device/memory/allocation.h"
#include "device/memory/bank.h"
#include "device/memory/fabric.h"
#include "device/memory/remote_memory.h"
#include "device/memory/window.h"
#include "device/order/parking.h"
#include "device/os/sparse_memory.h"

namespace shmsim {

// Where the bytes at a GM address are.
struct Place {
  std::byte* data;
  Bank* bank;      // Null if they are on another island; then `data` leads nowhere.
  Fabric* fabric;  // Null if no other process can touch them.

  bool is_remote() const { return bank == nullptr; }
};

class GlobalMemory : public Part<GlobalMemory> {
 public:
  GlobalMemory();

  // Maps the window's range onto a file, or onto private memory if `file` is negative, and fills in
  // its backing. Throws std::system_error.
  const Window& map(Window window, int file, std::uint64_t offset);
  void unmap(const Window& window);

  const Window* window_at(GmAddress address) const {
    return last_found_.range.contains(address) ? last_found_.window : find_window(address);
  }

  GmAddress unaliased(GmAddress address) const {
    for (const Alias& alias : aliases) {
      if (alias.range.contains(address)) {
        return alias.target + (address - alias.range.start);
      }
    }
    return address;
  }

  __attribute__((always_inline)) Place place_of(GmAddress address) const {
    const Window* window = window_at(address);
    if (window == nullptr) {
      return {static_cast<std::byte*>(to_pointer(address)), private_bank_, nullptr};
    }
    std::byte* data = window->backing + (address - window->range.start);
    Fabric* fabric = window->fabric;
    if (fabric == nullptr) {
      return {data, private_bank_, nullptr};
    }
    const PeId owner = window->owner(address);
    const bool is_remote =
        fabric->channel() && fabric->is_remote(owner) && !window->on_every_island;
    return {data, is_remote ? nullptr : fabric->member(owner).bank, fabric};
  }
  RemotePiece remote(GmRange range) const { return {*window_at(range.start), range}; }

  const Bank& private_bank() const { return *private_bank_; }
  Home home_of(GmAddress address) const;

  // Reads without a trace: no time passes, and no observer hears of it.
  void peek(void* into, GmRange range) const;
  // Replaces `latest` with the last stamp on the range, if that is later than `after`.
  void find_stamp(GmRange range, Time after, Stamp& latest) const;
  // For parked fibers; see Parking::Compare.
  static std::optional<Time> compare(const Watch& watch);

  struct Alias {
    GmRange range;
    GmAddress target;
  };
  std::vector<Alias> aliases;
  std::map<GmAddress, Allocation> allocations;

 private:
  struct Mapped {
    Window window;
    SparseMemory backing;
    SparseMemory forbidden;
  };

  const Window* find_window(GmAddress address) const;

  SparseMemory private_bank_memory_;
  Bank* private_bank_;
  std::vector<std::unique_ptr<Mapped>> windows_;
  mutable struct {
    GmRange range;
    const Window* window = nullptr;
  } last_found_;
};

}  // namespace shmsim
