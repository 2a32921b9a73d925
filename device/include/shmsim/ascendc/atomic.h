// Atomics, as copies, the scalar unit and SIMT threads all name them.
#pragma once

#include "shmsim/ascendc/basics.h"

namespace shmsim::ascendc {

enum class AtomicKind : uint8_t {
  none,
  add,
  max,
  min,  // Copies have only the kinds up to here.
  exchange,
  compare_exchange,
  bit_and,
  bit_or,
  bit_xor,
  increment,  // Both count round between 0 and the operand.
  decrement,
};

struct WordUpdate {
  AtomicKind kind;
  ElementType type;
  uint32_t bytes;  // Of one element, or of a pair.
  uint64_t operand;
  uint64_t expected;
};

// Takes a plain pointer into any memory, and returns the bits that were there.
__aicore__ uint64_t update_word(void* address, const WordUpdate& update);

template <typename T, ElementType kType = element_type_of<T>>
__aicore__ inline T update(AtomicKind kind, void* address, T value, T expected = {}) {
  return from_bits<T>(
      update_word(address, {kind, kType, sizeof(T), to_bits(value), to_bits(expected)}));
}

}  // namespace shmsim::ascendc
