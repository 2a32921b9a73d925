// Finds the write that ended each wait on memory. A waiter knows only the writer's name and the
// time at which the write landed, so the two sides meet once every process has been read.
#pragma once

#include <optional>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

class Writes {
 public:
  // `landing` runs from its first byte's arrival to its last.
  void add_write(SpanId span, Period landing, std::optional<PeId> peer) {
    writes_.push_back({span, landing, peer});
  }
  // `writer` is only a name, with GetBlockIdx() in place of the core.
  void add_wait(SpanId span, PeId pe, const Track& writer) {
    waits_.push_back({span, pe, writer.kind, writer.core_type, writer.pipe, writer.index});
  }

  // Fills in the waits' causes. The spans must still be where they were when they were added.
  void connect(Trace& trace);

 private:
  struct Write {
    SpanId span;
    Period landing;
    std::optional<PeId> peer;  // To which it sends.
  };
  struct Wait {
    SpanId span;
    PeId pe;
    AgentKind kind;
    CoreType core_type;
    Pipe pipe;
    std::uint32_t index;
  };
  class Search;

  std::vector<Write> writes_;
  std::vector<Wait> waits_;
};

}  // namespace shmsim::report_tool
