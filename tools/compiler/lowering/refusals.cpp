#include "tools/compiler/lowering/refusals.h"

#include <llvm/Support/Regex.h>

#include "tools/compiler/lowering/kernels.h"

namespace shmsim::compiler {
namespace {

struct Lack {
  const char* symbols;
  const char* text;
};

constexpr Lack kLacks[] = {
    {"^_ZTV", "device code cannot use a class with virtual functions or virtual bases"},
    {"^_ZTI", "device code cannot use typeid or dynamic_cast"},
    {"^(_Z(n[wa]m|d[la]Pvm?)(St11align_val_t)?|(m|c|re|aligned_)alloc|memalign|free|strn?dup)$",
     "device code has no heap: it cannot use new, delete, malloc or free"},
    {"^f(open|read|write)$", "device code cannot use files"},
};

void refuse_uses(const llvm::User& used, const std::string& text, const Sites& sites,
                 Problems& problems) {
  for (const llvm::User* user : used.users()) {
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
      if (const Place place = sites.place_of(instruction->getDebugLoc()); place.line != 0) {
        problems.push_back({place, text});
      }
    } else if (llvm::isa<llvm::ConstantExpr>(user)) {
      refuse_uses(*user, text, sites, problems);
    }
  }
}

}  // namespace

void refuse_what_cards_lack(const llvm::Module& module, const Options& options, const Sites& sites,
                            Problems& problems) {
  for (const Lack& lack : kLacks) {
    const llvm::Regex symbols(lack.symbols);
    for (const llvm::GlobalObject& object : module.global_objects()) {
      const auto* function = llvm::dyn_cast<llvm::Function>(&object);
      if ((function == nullptr || function->isDeclaration()) && symbols.match(object.getName())) {
        refuse_uses(object, lack.text, sites, problems);
      }
    }
  }
  const bool lacks_library_ub = (options.kernel_flags & abi::kNoUbForLibrary) != 0;
  for (const llvm::Function& function : module) {
    if (function.hasFnAttribute(fact::kAlgorithm)) {
      refuse_uses(function, "device code cannot use the algorithm " + name_of(function).str(),
                  sites, problems);
    } else if (lacks_library_ub && needs_library_ub(function, options.arch)) {
      refuse_uses(function,
                  "this form of " + unqualified(name_of(function)).str() +
                      " needs the part of UB that --cce-disable-asc-reserved-ubuf frees",
                  sites, problems);
    }
  }
}

}  // namespace shmsim::compiler
