// Where in the process's addresses the simulated memories lie. The places are fixed, so that a run
// repeats and all PEs agree, and Linux and the sanitizers put nothing there.
#pragma once

#include <cstdint>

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

}  // namespace shmsim
