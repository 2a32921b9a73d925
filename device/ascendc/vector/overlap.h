// How the result of a vector instruction may overlap its sources. Within a repeat the two are the
// same lanes or apart, and no repeat reads what an earlier one wrote: on a card the repeats follow
// each other through a pipeline, so it may find the old values.
#pragma once

#include <algorithm>
#include <span>

#include "device/ascendc/vector/walk.h"

namespace shmsim::ascendc {

bool share_bytes(const Extent& one, const Extent& other);

// A quick bound: whether the last announced bytes, the result, lie clear of all the others.
inline bool result_lies_clear(const Operation& operation) {
  const std::span<const Access> accesses = operation.accesses();
  return std::ranges::all_of(accesses.first(accesses.size() - 1), [&](const Access& access) {
    const Extent& result = accesses.back().extent;
    return access.extent.end() <= result.lowest() || result.end() <= access.extent.lowest();
  });
}

// For element-wise calls. A source that `accumulates` may see earlier results, if it or the result
// has a repeat stride of 0.
void check_overlap(Core& core, const char* name, const Walk& walk, const Stream& result,
                   const Source& source, bool accumulates = false);

// Reports a result whose blocks lie on each other.
void check_blocks_apart(Core& core, const char* name, const Walk& walk, const Stream& result);

// For calls that allow no overlap at all between what they announce to read and to write.
void check_operands_apart(Core& core, const Operation& operation);

}  // namespace shmsim::ascendc
