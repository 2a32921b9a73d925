// The chain of work that decided when the run ended.
//
// It is found backwards. From a point on a track, everything since the track's last wait is on the
// path, and the path then goes on at whatever ended that wait. It sees only waits: an operation
// that was slowed by sharing HBM or a link counts as its own cause.
#pragma once

#include <map>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

struct Stretch {
  TrackId track;
  Time start;
  Time end;
};

struct CriticalPath {
  std::vector<Stretch> stretches;  // In order of time.
  std::map<LabelId, Duration> operations;
  // Outside operations: scalar code, launches, host calls, and waits of unknown cause.
  Duration other{};
  Duration total{};
};

CriticalPath find_critical_path(const Trace& trace);

// What ended a wait, looking through barriers to whoever came last.
TrackId waited_for(const Trace& trace, const Span& wait);

// A host that waits for its own stream, or a pipe for its input. Such waits are long and many, and
// only repeat what the stream's and the scalar unit's figures say.
bool is_routine(const Trace& trace, const Track& waiter, const Span& wait);

}  // namespace shmsim::report_tool
