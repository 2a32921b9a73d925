// What the vector unit does to packed arrays of elements, whether they come from tensors or from
// registers.
//
// Floats of up to 32 bits are computed as `float` and rounded to their type, which for + - * / and
// the square root gives the correctly rounded result. Exponentials and logarithms are the host's,
// and may differ from a card's in the last place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "device/ascendc/core/lane_mask.h"
#include "device/ascendc/numbers/convert.h"
#include "shmsim/ascendc/vector/engine.h"

namespace shmsim::ascendc {

// A formula, with its types and the core's modes at the time of issue.
struct Arithmetic {
  ElementOp op;
  ElementType result;
  ElementType first;
  ElementType second;
  std::uint8_t flags = 0;
  Rounding rounding = Rounding::nearest_even;
  Overflow overflow = Overflow::wrap;
  float scale = 1;
  bool product_overflows = false;  // In a fused step, before the addition.
  bool rounds_product = false;     // Then the step is not fused at all.

  bool reads_result() const {
    return op == ElementOp::add_product || op == ElementOp::scale_and_add;
  }
  bool is_defined() const;  // For these types.
  // The host computes it faster than one of its CPUs could hand the operands to another.
  bool is_bound_by_memory() const;
};

// An operation of one operand ignores `second`, yet it must be readable. The result may be one of
// the operands, but must not otherwise overlap them.
void apply(const Arithmetic& arithmetic, std::byte* result, const std::byte* first,
           const std::byte* second, std::uint64_t count);

void fill(ElementType type, std::byte* elements, std::uint64_t bits, std::uint32_t count);
void copy_lanes(ElementType type, std::byte* into, const std::byte* from, const LaneMask& lanes);
// `first + offset`, rising by 1 from element to element.
void number(ElementType type, Overflow overflow, std::byte* elements, std::uint64_t first,
            std::uint64_t offset, std::uint32_t count);
// `NE` of NaN holds in IEEE 754, but not on every chip.
LaneMask compare(AscendC::CMPMODE mode, bool nan_is_unequal, ElementType type,
                 const std::byte* first, const std::byte* second, std::uint32_t count);

// Adds neighbours, level by level, until each group has become one element at the start of the
// array. Groups are a power of two long.
void sum_groups(ElementType type, Overflow overflow, std::byte* elements, std::uint32_t count,
                std::uint32_t group);

struct Extreme {
  std::uint64_t bits;
  std::uint32_t index;
};

// The first of the highest or lowest among some active lanes. NaN beats everything, and -0 is below
// +0. Without a candidate, the result is the value that loses to all. The winner then saturates.
Extreme find_extreme(AscendC::ReduceType kind, Overflow overflow, ElementType type,
                     const std::byte* elements, const LaneMask& active, std::uint32_t first,
                     std::uint32_t count);
bool beats(AscendC::ReduceType kind, long double value, long double other);

// ---- The tables behind `apply` ----

void apply_to_floats(const Arithmetic& arithmetic, float* result, const float* first,
                     const float* second, std::uint64_t count);

template <typename Integer>
void apply_to_integers(ElementOp op, Integer* result, const Integer* first, const Integer* second,
                       std::uint64_t count);

}  // namespace shmsim::ascendc
