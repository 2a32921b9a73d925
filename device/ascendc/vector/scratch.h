// UB in which a call keeps values of its own, so that what the program had there is lost.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/core/core.h"
#include "device/os/leftovers.h"
#include "shmsim/ascendc/operand.h"

namespace shmsim::ascendc {

// Each way of making one announces it, and so comes after the operation's other accesses.
class Scratch {
 public:
  Scratch() = default;

  // The first bytes of the last 8 KiB of UB, before dav-3510. The vendor reserves them all, so all
  // are announced.
  static Scratch reserved(Core& core, Operation& operation, std::uint64_t bytes);
  // The first bytes of a tensor that the program gives for the purpose.
  static Scratch given(Core& core, Operation& operation, const Operand& tensor,
                       std::uint64_t bytes);

  void spoil(std::byte* ub) const {
    if (bytes_ != 0) {
      fill_with_leftovers({ub + start_, bytes_});
    }
  }

 private:
  Scratch(std::uint64_t start, std::uint64_t bytes) : start_(start), bytes_(bytes) {}

  std::uint64_t start_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace shmsim::ascendc
