// Takes a PE's chunks to the trace on PE 0's host, unless that is the file that it writes itself.
#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "device/memory/fabric.h"
#include "observers/trace/trace_file.h"

namespace shmsim::trace {

class Courier {
 public:
  // It starts with the chunks that are in the file, and goes on after the PE has left the job.
  void serve(const Fabric& job, const TraceFile& file);
  void deliver(std::string_view chunk) const;

 private:
  std::map<std::uint64_t, std::shared_ptr<Channel>> roots_;  // By host.
};

}  // namespace shmsim::trace
