// The host's own loads and stores. Those that are volatile or atomic may be waits. The others
// matter only in pinned memory, and so are shown only in files that have to do with it.
#pragma once

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

bool may_use_pinned_memory(const llvm::Module& module);
void show_host_accesses(llvm::Function& function, bool pinned);

}  // namespace shmsim::compiler
