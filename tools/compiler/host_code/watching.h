// Lets the checker see what host code does on its own: the order that it gets from atomics and
// OpenMP, its accesses to pinned memory, and the downloads with which it polls. Every hook stands
// behind a test of `shmsim_watched`.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace shmsim::compiler {

// Before device code is joined to the host's.
void watch_host_code(llvm::PassBuilder& pipeline);

}  // namespace shmsim::compiler
