// The rules for a read, applied once it has its bytes.
#pragma once

#include <cstdint>
#include <vector>

#include "observers/checker/touch.h"

namespace shmsim::checker {

// Bytes of a read that hold no meaningful value.
struct Gap {
  Span keys;
  std::uint64_t offset;   // Among the read's own bytes.
  OriginId undefined_by;  // None if nothing has written them.
};

struct Reading {
  // Writes that the read does not come after. Each holds a reference to its release.
  Conflicts unordered;
  Conflicts stale;  // It gets other values than the program means.
  std::vector<Gap> gaps;
  std::vector<Record> seen;  // By a poll: all writes. Each holds a reference to its release.
  std::uint64_t bytes = 0;
  Feed feed;
  std::uint64_t defined_until = 0;  // The end of a write of meaningful values that covers it.

  void clear();
  // Whether it could have found every byte unwritten, had it run sooner.
  bool blind() const;
};

// Adds what a read of `keys` finds, and records it unless it is a poll: a poll exists to overlap
// with the write that it waits for. `line` is the cached copy that it reads, if any.
void read(const Touch& touch, Span keys, std::uint64_t offset, const CachedLine* line, bool is_poll,
          Reading& reading);

// Whether a download is about to take a write of another PE that it comes after, and that no
// download has taken yet.
bool takes_delivery(const Touch& download);

}  // namespace shmsim::checker
