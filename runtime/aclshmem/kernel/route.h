// A transfer once its arguments have been checked and its remote side found.
#pragma once

#include <cstdint>

#include "device/ascendc/copy/row_copy.h"
#include "runtime/aclshmem/kernel/caller.h"

namespace shmsim::shmem {

// Strides are in bytes.
struct Route {
  ascendc::CopySide to;
  ascendc::CopySide from;
  std::uint64_t row_bytes;
  std::uint64_t rows;
  std::uint32_t element_bytes;
  PeId pe;
  bool via_tensor;
  bool to_uncached;
  bool from_uncached;
  bool puts;

  GmRange target() const { return {GmAddress{to.place.address}, row_bytes}; }
  GmRange source() const { return {GmAddress{from.place.address}, row_bytes}; }
};

// Who picked the engine.
enum class Choice : bool { program, library };

// Empty if there is nothing to move, or if the engine would drop the transfer, which is reported.
std::optional<Route> find_route(const Caller& caller, Engine engine, const Transfer& transfer,
                                Choice choice = Choice::program);

}  // namespace shmsim::shmem
