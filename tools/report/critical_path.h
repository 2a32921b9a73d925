// The chain of work that decided when the run ended.
//
// It is found backwards. From a point on a track, everything since the track's last wait is on the
// path, and the path then goes on at whatever ended that wait. It sees only waits: an operation
// that was slowed by sharing HBM or a link counts as its own cause.
#pragma once

#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

struct Stretch {
  TrackId track;
  Time start;
  Time end;

  Duration duration() const { return end - start; }
};

enum class StepKind : std::uint8_t {
  span,        // An operation, or a wait whose cause is not in the trace.
  on_its_way,  // A write or a flag has left its track, which may be doing something else by now.
  // No span covers the others.
  scalar_code,
  vector_code,
  launch,
  host_call,
};

const char* name_of(StepKind kind);

struct Step : Stretch {
  StepKind kind;
  const Span* span = nullptr;  // What runs, or has sent what is on its way.
};

struct CriticalPath {
  std::vector<Step> steps;  // In each period of the trace, each starts where the one before ends.
  Duration total{};
};

CriticalPath find_critical_path(const Trace& trace);

// What ended a wait or a handover, looking through barriers to whoever came last.
struct Origin {
  TrackId track = kNoTrack;
  Time time{};  // When the news left it.
  // The write, the flag, or the work that was awaited. Null where plain code or a wait came last.
  const Span* span = nullptr;
};

Origin origin_of(const Trace& trace, const Span& wait);

inline TrackId waited_for(const Trace& trace, const Span& wait) {
  return origin_of(trace, wait).track;
}

// A host that waits for its own stream, or a pipe for its input. Such waits are long and many, and
// only repeat what the stream's and the scalar unit's figures say.
bool is_routine(const Trace& trace, const Track& waiter, const Span& wait);

}  // namespace shmsim::report_tool
