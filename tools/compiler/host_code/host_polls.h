// Finds the downloads with which a host waits: those whose bytes decide whether a loop goes on
// that does nothing else with the device.
#pragma once

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

// Before optimisation, while every variable is in memory.
void show_host_polls(llvm::Module& module);

}  // namespace shmsim::compiler
