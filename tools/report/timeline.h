// A trace laid out for drawing: rows of slices that never overlap, and arrows between them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

// Where operations overlap, a slice shows the part after the one before it has ended.
struct Slice {
  Time start;
  Time end;
  const Span* span;
};

struct Row {
  TrackId track;
  std::string name;
  std::vector<Slice> slices;
};

struct Arrow {
  struct End {
    std::uint32_t row;
    Slice slice;
    Time time;
  };
  End from;
  End to;  // A wait.
};

struct Timeline {
  std::vector<Row> rows;  // By PE; then hosts, streams, cores and engines.
  // To each wait that was ended by another core, stream, engine or PE.
  std::vector<Arrow> arrows;
  std::vector<std::uint32_t> row_of_track;  // kNoRow for a track with nothing to show.
};

inline constexpr std::uint32_t kNoRow = ~0U;

Timeline lay_out(const Trace& trace);

}  // namespace shmsim::report_tool
