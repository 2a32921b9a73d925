// Tells apart the jobs whose processes, started by hand, have recorded to one file.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "proto/trace.pb.h"

namespace shmsim::report_tool {

class JobSorter {
 public:
  void add(const trace::wire::Chunk& chunk);

  // The processes of each job, in the order in which the jobs began.
  std::vector<std::set<std::uint32_t>> jobs() const;

 private:
  std::uint32_t first_of_job(std::uint32_t process) const;
  void tie(std::uint32_t process, std::uint64_t group);

  std::map<std::uint64_t, std::uint32_t> members_;  // One of each group.
  std::map<std::uint32_t, std::uint32_t> earlier_;  // A process of the same job, or itself.
};

}  // namespace shmsim::report_tool
