// The trace and the file of findings on PE 0's host, to which the PEs of other hosts add.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "device/findings/findings_file.h"
#include "observers/trace/trace_file.h"

namespace shmsim::gateway {

class RootFiles {
 public:
  bool add_finding(std::string_view line);  // False, after saying why, if it is lost.

  // Returns false if the file has the chunk there already, so that the PE is writing to it itself.
  bool open_trace(PeId pe, std::uint64_t offset, std::string_view first_chunk);
  void add_to_trace(PeId pe, std::string_view part, bool ends_chunk);

 private:
  struct Sender {
    std::uint32_t process;
    std::string chunk = {};
  };

  std::optional<FindingsFile> findings_;
  std::optional<trace::TraceFile> trace_;
  std::map<PeId, Sender> senders_;
};

}  // namespace shmsim::gateway
