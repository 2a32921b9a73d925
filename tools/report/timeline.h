// A trace laid out for drawing: rows of slices that never overlap, and arrows between them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

// Where operations overlap, the one that ends first is shown. So a slice may be only a part of its
// span, and each span has one that ends where it does.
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
  End from;  // The write or flag that ended it, at the time when that left its track.
  End to;    // A wait.
};

struct Timeline {
  std::vector<Row> rows;  // By PE; then hosts, streams, cores and engines.
  // To each wait that was ended by another core, stream, engine or PE.
  std::vector<Arrow> arrows;
  std::vector<std::uint32_t> row_of_track;  // kNoRow for a track with nothing to show.
};

inline constexpr std::uint32_t kNoRow = ~0U;

Timeline lay_out(const Trace& trace);

// The last slice of a span of the row, or the one into which that has been joined.
std::vector<Slice>::const_iterator slice_of(const Row& row, const Span& span);

// Where an arrow to a wait starts, even if the timeline has none for it.
std::optional<Arrow::End> source_of(const Timeline& timeline, const Trace& trace, const Span& wait);

}  // namespace shmsim::report_tool
