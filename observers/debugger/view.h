// What the gdb script reads of a stopped process. The library has no debug information, and calling
// into it could disturb the run, so these records are kept up to date instead. Every field is one
// 64-bit word, and records.py lists them in the same order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/order/scheduler.h"
#include "shmsim/abi.h"
#include "shmsim/ascendc/operand.h"

namespace shmsim::gdb {

template <typename Record>
struct List {
  const Record* first;
  std::uint64_t count;
};

// The addresses [start, start + bytes) of one memory, and where their contents are.
struct MemoryRecord {
  const char* name;
  std::uint64_t start;
  std::uint64_t bytes;
  const std::byte* contents;
};

struct CoreRecord {
  const char* name;
  std::uint64_t index;
  const char* kernel;
  const abi::CoreRegisters* registers;  // Equal to `shmsim_core` while this core runs.
  List<MemoryRecord> buffers;           // By TPosition.
  // The rest dates from the last time that the core gave way.
  const Fiber::State* state;
  const char* waits_for;
  ResumePoint resumes_at;
};

// A type of at most 8 bits, which gdb does not know.
struct NumberRecord {
  const char* name;
  std::uint64_t bits;
  List<double> values;  // By code.
};

struct View {
  List<CoreRecord> cores;
  List<MemoryRecord> windows;
  List<NumberRecord> numbers;  // By ElementType. Empty until the view is kept.
};

}  // namespace shmsim::gdb

extern "C" shmsim::gdb::View shmsim_debugger_view;
