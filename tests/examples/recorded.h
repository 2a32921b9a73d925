// A trace's events just as they are in the file, read without any of the report's code.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "proto/trace.pb.h"

namespace shmsim::test {

struct Act {
  trace::wire::Event event;
  trace::wire::Label label;
  int pe;
  std::string kernel;  // Of the block that its core runs.
  int block;
  int nth;  // How often the block has made this call before; a wait counts with its read.
  std::int64_t latest_so_far = 0;     // Of the ends and landings on its track up to here.
  std::int64_t earliest_to_come = 0;  // Of the starts from here on.

  std::int64_t start() const { return static_cast<std::int64_t>(event.start()); }
  std::int64_t end() const { return start() + static_cast<std::int64_t>(event.duration()); }
  bool holds() const {
    return event.kind() == trace::wire::Event::WAIT || event.kind() == trace::wire::Event::HANDOVER;
  }
  bool lands_at(std::int64_t time) const {
    const std::int64_t first = start() + event.landing().first();
    return event.has_landing() && first <= time &&
           time <= first + static_cast<std::int64_t>(event.landing().spread());
  }
};

struct Lane {
  int pe;
  trace::wire::Track track;
  std::vector<Act> acts;

  // All that touch a time from `start` to `end`, and perhaps some more.
  std::span<const Act> near(std::int64_t start, std::int64_t end) const;
};

struct Recorded {
  explicit Recorded(const std::string& path);

  std::map<std::uint32_t, std::vector<Lane>> processes;
  std::int64_t end = 0;
};

std::vector<trace::wire::Chunk> chunks_in(const std::string& path);

}  // namespace shmsim::test
