// The step that would order two accesses.
#pragma once

#include <string>

#include "observers/checker/phrases.h"

namespace shmsim::checker {

bool on_one_core(const Party& first, const Party& second);

// What completes the access on its own core: "call aclshmem_quiet() on PE 0 core 2".
std::string how_to_complete(const Party& party);

// For two accesses of one core, in the order of their calls.
std::string how_to_order_pipes(const Party& first, const Party& second);

// For two accesses that nothing orders.
std::string how_to_order(const Party& one, const Party& other);

}  // namespace shmsim::checker
