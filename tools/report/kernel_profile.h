// A kernel in the columns of the vendor's profiler, and what bounds it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/report/launches.h"
#include "tools/report/tables.h"

namespace shmsim::report_tool {

// One column. Its value is the mean of the launches.
struct Counter {
  enum class Unit : std::uint8_t { microseconds, count, ratio, percent };

  std::string text() const;  // "N/A" without a value.

  std::string name;
  Unit unit;
  std::optional<double> value;
};

const char* task_type(const KernelUse& kernel);  // "AI_VECTOR_CORE".

// Those of the task, the cube cores and the vector cores. Every kernel has the same.
std::vector<Counter> all_counters(const Trace& trace, const KernelUse& kernel);

struct Bound {
  std::string word;  // "launch", "waiting", "latency", or a pipe as its columns start: "aiv_mte2".
  std::vector<std::string> sentences;  // The first starts with "Bound by".
};

Bound bound_of(const Trace& trace, const KernelUse& kernel);

Table profile_table(const Trace& trace, const KernelUse& kernel);

}  // namespace shmsim::report_tool
