// Where the bytes of a core's latest copies from GM lie in UB. Programs load rounded sizes and
// ignore the excess, so a racing read is a fault only once its value is used.
//
// Bytes are followed by position through vector arithmetic. Any other read of them is a use, and so
// is losing track of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "observers/checker/polls.h"

namespace shmsim::checker {

struct Touch;

class Trails {
 public:
  // Whether an operation is a copy of the program's own, of one row into UB.
  static bool can_follow(std::span<const Touch> touches);

  // `copy` is the operation's serial number if it can be followed, or else 0.
  void follow(std::span<const Touch> touches, std::uint32_t copy, Polls& polls);
  void clear() { trails_.clear(); }

 private:
  struct Trail {
    Span keys;
    Span source;  // Spread evenly over the keys.
    std::uint32_t copy;

    Trail within(Span part) const;
  };

  void overwrite(Span keys);

  std::vector<Trail> trails_;
  std::vector<Trail> made_;
};

}  // namespace shmsim::checker
