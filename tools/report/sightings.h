// Finds what the remarks of a finding speak of among the spans.
//
// A remark has a place in the source, and its words name who acts there. The checker reports a
// fault as the second of two accesses begins, so that one is the process's next work. It keeps no
// time of the first, which is taken to be the last before then at its place that touches the
// same bytes.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

class Sightings {
 public:
  struct Touch {
    std::uint32_t space;  // 0 for GM.
    std::uint64_t start;
    std::uint64_t end;
  };

  // For each of the trace's findings, when it has been added.
  void add_finding(const Trace& trace, std::uint32_t process);
  void add_work(std::uint32_t process, SpanId span);
  void add_touch(SpanId span, Touch touch) { touches_[span.track].push_back({span.index, touch}); }

  // The spans must still be in the order in which they were added.
  void place(Trace& trace) const;

 private:
  struct Moment {
    std::uint32_t process;
    std::map<TrackId, std::size_t> spans_before = {};  // For the tracks of that process.
    Time latest{};                                     // The last start among them.
    std::optional<SpanId> next_work = {};
  };
  using Touches = std::vector<std::pair<std::uint32_t, Touch>>;  // By the index of their span.
  class Search;

  bool share_bytes(SpanId one, SpanId other) const;

  std::map<TrackId, Touches> touches_;
  std::vector<Moment> moments_;
  std::multimap<std::uint32_t, std::size_t> without_work_;  // Moments, by process.
};

}  // namespace shmsim::report_tool
