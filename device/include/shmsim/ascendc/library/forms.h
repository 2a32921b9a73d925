// What the headers of the high-level calls share.
#pragma once

#include "shmsim/ascendc/chip_table/library.h"
#include "shmsim/ascendc/library/engine.h"
#include "shmsim/ascendc/library/settings.h"
#include "shmsim/ascendc/library/tilings.h"
#include "shmsim/ascendc/vector/operands.h"

// Declares a call twice: with a scratch tensor and without. FORM gets a macro for the parameter and
// its comma, then the operand, then the other arguments.
#define SHMSIM_EITHER_SCRATCH(FORM, ...)                      \
  FORM(SHMSIM_SCRATCH_TENSOR, lanes_of(scratch), __VA_ARGS__) \
  FORM(SHMSIM_NO_SCRATCH_TENSOR, Vector{}, __VA_ARGS__)
#define SHMSIM_SCRATCH_TENSOR() const LocalTensor<uint8_t>&scratch,
#define SHMSIM_NO_SCRATCH_TENSOR()

// Opens the body of a call. The arguments are its rows in the chip table, and its types.
#define SHMSIM_LIBRARY_CALL(...)   \
  using namespace shmsim::ascendc; \
  SHMSIM_REQUIRE(library::__VA_ARGS__)

namespace shmsim::ascendc::library {

// The elements up to the end of their last block.
template <typename T>
constexpr uint32_t padded(uint32_t count) {
  constexpr uint32_t kPerBlock = 8 * AscendC::ONE_BLK_SIZE / kElementBits<T>;
  return (count + kPerBlock - 1) / kPerBlock * kPerBlock;
}

// All axes but the last count as one.
constexpr Rows rows_in(const uint32_t* axes, uint32_t rank) {
  uint32_t count = rank == 0 ? 0 : 1;
  for (uint32_t axis = 0; axis + 1 < rank; ++axis) {
    count *= axes[axis];
  }
  return rank == 0 ? Rows{} : Rows{count, axes[rank - 1], axes[rank - 1]};
}

template <bool kGiven, typename T>
__aicore__ inline Vector lanes_if(const AscendC::LocalTensor<T>& tensor) {
  return kGiven ? lanes_of(tensor) : Vector{};
}

}  // namespace shmsim::ascendc::library
