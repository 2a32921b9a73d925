// A wait comes after the first write that could have ended it, not the last that it happened to
// see. Otherwise a sender that runs rounds ahead would hide its own races. So the last few writes
// of a signal word stay in the shadow, each with the value that it replaced. Where those are not
// enough, the wait follows the oldest of them.
#pragma once

#include <cstdint>

#include "observers/checker/touch.h"

namespace shmsim::checker {

// A 4-byte write that may be a signal, unlike the stores of a loop over data.
bool keeps_history(const Touch& write);

// Ages the word's records, outdates those that `replaced` accepts, and returns the new one's part.
SignalHistory advance_history(const Touch& write, Piece& piece,
                              FunctionRef<bool(const Record&)> replaced);

// How many of the word's latest writes the running wait did not need.
std::uint8_t needless_writes(const Piece& piece);

}  // namespace shmsim::checker
