// The flags that the vendor's compiler inserts on a vector core: between GetValue or SetValue and
// those operations of V, MTE2 and MTE3 whose operands are tensors.
//
// It keeps only the bounds of what each side has touched, so like a compiler it sometimes orders
// more than it must.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "device/base/operation.h"

namespace shmsim {

class AutoSync {
 public:
  static constexpr std::array kPipes = {Pipe::vector, Pipe::mte2, Pipe::mte3};

  // Each notes an access, and returns whether the pipe must first follow the scalar unit, or the
  // scalar unit the pipe.
  bool note_operation(const Operation& operation) {
    Between& between = changed(operation.pipe);
    bool conflict = false;
    for (const Access& access : operation.accesses()) {
      if (access.space <= Space::ub) {
        const Bounds bounds{access.extent.lowest(), access.extent.end()};
        conflict |=
            scalar_has_touched_ && between.scalar.conflicts(access.space, bounds, access.writes());
        between.pipe.add(access.space, bounds, access.writes());
      }
    }
    if (conflict) {
      between.scalar = {};
    }
    return conflict;
  }

  // For a load of MTE2, where it cannot conflict.
  bool may_conflict() const { return scalar_has_touched_; }
  void note_load(GmRange from, LocalAddress to, std::uint64_t ub_bytes) {
    Touched& touched = changed(Pipe::mte2).pipe;
    touched.add(Space::gm, {raw(from.start), raw(from.end())}, false);
    touched.add(Space::ub, {raw(to), raw(to) + ub_bytes}, true);
  }

  bool note_scalar(Pipe pipe, Space space, std::uint64_t start, std::uint64_t bytes, bool writes) {
    Between& between = changed(pipe);
    const Bounds bounds{start, start + bytes};
    scalar_has_touched_ = true;
    between.scalar.add(space, bounds, writes);
    const bool conflict = between.pipe.conflicts(space, bounds, writes);
    if (conflict) {
      between.pipe = {};
    }
    return conflict;
  }

  void reset() {
    if (has_changed_) {
      *this = {};
    }
  }

 private:
  struct Bounds {
    std::uint64_t low = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t end = 0;

    bool overlaps(const Bounds& other) const { return low < other.end && other.low < end; }
  };

  // Since the two sides were last ordered; for GM and UB.
  struct Touched {
    std::array<Bounds, 2> read{};
    std::array<Bounds, 2> written{};

    void add(Space space, const Bounds& more, bool writes) {
      Bounds& bounds = (writes ? written : read)[raw(space)];
      bounds = {std::min(bounds.low, more.low), std::max(bounds.end, more.end)};
    }
    bool conflicts(Space space, const Bounds& bounds, bool writes) const {
      return written[raw(space)].overlaps(bounds) || (writes && read[raw(space)].overlaps(bounds));
    }
  };

  struct Between {
    Touched pipe;
    Touched scalar;
  };

  Between& changed(Pipe pipe) {
    has_changed_ = true;
    return between_[raw(pipe)];
  }

  bool has_changed_ = false;
  bool scalar_has_touched_ = false;
  std::array<Between, kPipeCount> between_{};
};

}  // namespace shmsim
