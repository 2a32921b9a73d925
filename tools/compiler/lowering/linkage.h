// Which device symbols exist, and under what names.
//
// Host code and the code of both core types end up in one object file. Device functions therefore
// get a suffix, and are private to the file unless -dc exports them. A device variable has one
// copy for all.
#pragma once

#include <llvm/IR/Module.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

// Drops all that neither a kernel nor another file can reach.
void keep_reachable(llvm::Module& module, const Options& options);

// Calls of functions that only another file could define are errors without -dc.
void name_for_core(llvm::Module& module, CoreKind core, const Options& options, Problems& problems);

void link_into_host(llvm::Module& host, const std::vector<DeviceCode>& device_code);

}  // namespace shmsim::compiler
