// Transfers by the core's MTE2 and MTE3 pipes, with exactly the flags that the cards' library sets.
#pragma once

#include "device/ascendc/core/atomic.h"
#include "runtime/aclshmem/kernel/route.h"

namespace shmsim::shmem {

// GM to GM. Each chunk goes into the staging buffer and out again. Nothing orders the first chunk
// after earlier work, or later work after the last.
void copy_in_chunks(const Caller& caller, const Route& route, Staging staging);

// GM to GM, all rows at once, whatever the size of the staging buffer.
void copy_rows(const Caller& caller, const Route& route, Staging staging);

// GM to GM, in rows of one element. Later MTE2 work comes after all of it.
void copy_elements(const Caller& caller, const Route& route, Staging staging);

// One copy between UB and GM.
void copy_with_ub(const Caller& caller, const Route& route);

// Stores one element at the start of the staging buffer, and has MTE3 take it to GM.
struct ValueCopy {
  GmRange to;
  std::uint64_t bits;
  ascendc::Atomic atomic = {};
  bool signals = false;
};
void copy_value(Core& core, const char* call, const ValueCopy& copy, Staging staging);

// The same with an atomic add, which leaves the core's atomic mode off.
void add_by_mte(const Caller& caller, GmRange word, ElementType type, std::uint64_t bits,
                bool signals);

}  // namespace shmsim::shmem
