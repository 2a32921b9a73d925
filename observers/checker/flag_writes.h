// Enters the writes that may be flags in their words' logs.
#pragma once

#include <optional>

#include "observers/checker/touch.h"

namespace shmsim::checker {

// A store of the scalar unit that a library makes, or that goes into a clean cache.
bool is_lone_store(const CoreState& core, const Operation& store);
// A write of one word of GM, unlike the stores of a loop over data.
bool may_be_flag(const Touch& write);

// It keeps the log locked while the bytes change, so that the values of two adders cannot mix.
class FlagWrite {
 public:
  explicit FlagWrite(const Touch& touch);

  void follow(const Piece& piece);  // Before the write is recorded there.
  void finish();

 private:
  std::uint64_t value_in_memory() const;

  const Touch& touch_;
  SignalLog log_;
  SignalWrite write_;
};

}  // namespace shmsim::checker
