// Which reads of unwritten memory are faults.
//
// Right programs move and compute on tails and spare slots that hold nothing, and then ignore them.
// So only a read that finds nothing at all is reported at once. Otherwise the meaningless bytes are
// followed into the operation's result, and reported when a scalar load, an atomic or the host
// takes them. They are followed by position, through copies and vector arithmetic, and no further.
#pragma once

#include "observers/checker/reads.h"
#include "observers/checker/reporter.h"

namespace shmsim::checker {

// `result` is the operation's write, already recorded; null if it has none that the checker keeps.
void judge_gaps(const Touch& read, const Reading& reading, const Touch* result, Reporter& reporter);

// Follows the bytes of a recorded write that its operation says are undefined.
void mark_undefined_padding(const Touch& result);

}  // namespace shmsim::checker
