// The part of a run in which one kernel runs.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

class Focus {
 public:
  // `name` is a shell pattern for a kernel's name, with or without its scope and its template
  // arguments. Throws std::runtime_error if the run has launched none such.
  Focus(const Trace& whole, const std::string& name);

  bool includes(const Label& scope) const;
  // A core counts while it runs one of the kernel's blocks, a stream while it runs the kernel, an
  // engine while its process does, and a host never.
  bool includes(const Track& track, Time start, Time end) const;

  // Those in which any process runs it.
  const std::vector<Period>& periods() const { return periods_; }
  const std::string& description() const { return description_; }

 private:
  using Owner = std::tuple<std::uint32_t, AgentKind, std::uint32_t, CoreType, std::uint32_t>;
  static Owner owner_of(const Track& track);

  std::string name_;
  std::map<Owner, std::vector<Period>> by_owner_;
  std::vector<Period> periods_;
  std::string description_;
};

}  // namespace shmsim::report_tool
