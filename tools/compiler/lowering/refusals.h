// Device code that clang accepts, and that the vendor's compiler does not.
#pragma once

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// Before inlining, and after all that no kernel can reach is gone.
void refuse_what_cards_lack(const llvm::Module& module, const Options& options, const Sites& sites,
                            Problems& problems);

}  // namespace shmsim::compiler
