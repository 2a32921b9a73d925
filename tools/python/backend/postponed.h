// Benchmarks multiply large matrices only to keep a card busy, and drop the product. A CPU would
// need minutes for those. So such work waits for the program's next call of ACL; if its result has
// been freed by then, it takes its simulated time and computes nothing.
#pragma once

#include <optional>

#include "shmsim/framework.h"

namespace shmsim::pytorch {

bool is_worth_postponing(const framework::Work& work);
void postpone(aclrtStream stream, framework::Work work, const void* result_block);
void submit_postponed_work();
void note_freed(const void* block);

// While this thread submits it: the lines that asked for it.
std::optional<const abi::CallChain*> callers_of_work_being_submitted();

}  // namespace shmsim::pytorch
