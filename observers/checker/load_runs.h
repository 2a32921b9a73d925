// Scalar loads that go on through a cache line from one place of the program. The first is judged
// at once, and the rest as one access before anything can change what the core comes after.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>

#include "device/base/operation.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

class LoadRuns {
 public:
  struct Run {
    Site site;
    Span taken;           // And not judged yet.
    std::uint64_t limit;  // Up to here the bytes are in the block and the line, and defined.
  };

  // Whether the access can be part of a run, or leave runs in other lines open.
  static bool is_plain(const Operation& operation) {
    return operation.cached && !operation.signals && !operation.deciding;
  }

  bool is_empty() const { return count_ == 0; }
  void open(const Run& run) {
    if (count_ < runs_.size()) {
      runs_[count_++] = run;
    }
  }

  bool extend(Site site, const Extent& load) {
    for (Run& run : std::span(runs_).first(count_)) {
      if (run.taken.end == load.start && run.site == site && load.end() <= run.limit) {
        run.taken.end = load.end();
        return true;
      }
    }
    return false;
  }

  template <typename Predicate>
  std::optional<Run> take(Predicate chosen) {
    for (Run& run : std::span(runs_).first(count_)) {
      if (chosen(run)) {
        return std::exchange(run, runs_[--count_]);
      }
    }
    return std::nullopt;
  }

 private:
  std::array<Run, 4> runs_{};
  std::size_t count_ = 0;
};

}  // namespace shmsim::checker
