// One high-level call on its way to the vector pipe.
//
// On a card such a call is a chain of basic instructions with barriers between them, which the
// vendor does not publish. Here it is one operation between two barriers. It announces the operands
// and the scratch, takes as long as a chain of so many steps, and computes the documented formula.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "device/ascendc/library/tile.h"
#include "device/core/core.h"

namespace shmsim::ascendc::library {

struct Effort {
  std::uint32_t steps;    // Passes of a simple instruction over the data. A slow one counts as two.
  std::uint64_t bytes;    // Of the data, in the type that the steps compute in.
  ScratchNeed scratch{};  // Before dav-3510, which keeps such values in registers.
  bool in_place = true;   // Whether a result may start where a source does.
};

class Routine {
 public:
  explicit Routine(const Call& call);

  // False on a core without a vector unit, which passes over the call.
  explicit operator bool() const { return core_ != nullptr; }
  Core& core() const { return *core_; }
  bool has_registers() const;

  // Ends the run unless the condition holds. The text completes "gives SoftMax ...".
  void require(bool holds, std::string_view text) const;
  // Rows must have been described, and start at blocks.
  void require_rows(const Rows& rows, ElementType type) const;

  Tile reads(const Vector& operand, const Layout& layout, std::uint64_t alignment = kBlockBytes);
  Tile writes(const Vector& operand, const Layout& layout, std::uint64_t alignment = kBlockBytes);

  // `effect` gets the start of UB. It must read all its operands before it writes one.
  void run(const Effort& effort, std::function<void(std::byte*)> effect);

 private:
  struct Room {
    Extent used = Extent::contiguous(0, 0);
    std::uint64_t passes = 1;
  };

  Tile tile_of(const Vector& operand, const Layout& layout, std::uint64_t alignment) const;
  Room take_scratch(const ScratchNeed& need) const;
  void check_overlap(bool in_place) const;

  Call call_;
  Core* core_;
  std::vector<Tile> sources_;
  std::vector<Tile> results_;
};

}  // namespace shmsim::ascendc::library
