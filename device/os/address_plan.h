// Where in the process's addresses the simulated memories lie. The places are fixed, so that a run
// repeats and all PEs agree, and Linux and the sanitizers put nothing there.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>

#include "device/base/units.h"

namespace shmsim {

struct AddressPlan {
  // A kernel for aarch64 gives a process 39, 42 or 48 bits of addresses, and one for x86-64 47.
  static AddressPlan for_bits(unsigned bits);
  static const AddressPlan& of_this_host();

  GmRange staging;
  GmRange devices;
  GmRange jobs;
  std::uint64_t device_alignment;
};

// Hands out a part of the plan for mappings that stay, with a gap behind each. A forked child still
// has its parent's, and keeps clear of them while it can, so that an inherited pointer does not
// lead into new memory. It unmaps them once it needs their room.
class AddressSupply {
 public:
  AddressSupply(GmRange all, std::uint64_t alignment) : all_(all), alignment_(alignment) {}

  // None if this process's own mappings leave no room.
  std::optional<GmRange> make_room(std::uint64_t bytes);
  void note_mapped(GmRange range);

 private:
  std::optional<GmRange> first_gap(std::uint64_t bytes) const;

  GmRange all_;
  std::uint64_t alignment_;
  struct Mapping {
    std::uint64_t bytes;
    pid_t process;
  };
  std::map<GmAddress, Mapping> mappings_;
};

}  // namespace shmsim
