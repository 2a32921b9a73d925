// Writes that combine with what is there.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/memory/port.h"
#include "shmsim/ascendc/atomic.h"

namespace shmsim::ascendc {

struct Atomic {
  AtomicKind kind = AtomicKind::none;
  ElementType type = ElementType::float32;  // Any type of a byte or more.
  bool saturates = false;                   // A half or a bfloat16_t is never infinite or NaN.

  explicit operator bool() const { return kind != AtomicKind::none; }
  bool sums() const { return kind == AtomicKind::add && !is_floating(type); }
  AccessMode mode() const { return *this ? AccessMode::atomic : AccessMode::write; }
};

// Combines whole elements of `operand` into `target`, by `add`, `max` or `min`. Integers wrap. Of
// floats, NaN is both the largest and the smallest, and -0 is less than 0.
void combine(Atomic atomic, std::byte* target, const std::byte* operand, std::uint64_t bytes);

// Returns the bits that were there. An update of no kind leaves them.
std::uint64_t apply(const WordUpdate& update, std::byte* word);

// A plain write where `atomic` is none.
void write_gm(Port& port, Atomic atomic, GmAddress to, const std::byte* from, std::uint64_t bytes);

}  // namespace shmsim::ascendc
