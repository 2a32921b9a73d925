#include "tools/compiler/lowering/refusals.h"

#include <llvm/Support/Regex.h>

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

// The calls that need the library's part of UB. On dav-3510 only their forms with repeats do.
constexpr char kNeedUbOn2201[] = "^AscendC::(Select|AddDeqRelu)$";
constexpr char kNeedUbOn3510[] =
    "^AscendC::(Copy|Exp|Ln|Abs|Reciprocal|Sqrt|Rsqrt|(Leaky)?Relu|Not|Shift(Left|Right)|Axpy|"
    "(Add|Sub|Mul|Div|Max|Min|And|Or)s?|Cast(Deq(uant)?)?|(Add|Sub)Relu(Cast)?|AddDeqRelu|"
    "MulAddDst|MulCast|FusedMulAdd(Relu)?|MulAddRelu)$";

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

void refuse_library_ub(const llvm::Module& module, abi::Arch arch, const Sites& sites,
                       Problems& problems) {
  const bool is_3510 = arch == abi::Arch::dav_3510;
  const llvm::Regex names(is_3510 ? kNeedUbOn3510 : kNeedUbOn2201);
  for (const llvm::Function& function : module) {
    if (!function.hasFnAttribute(fact::kUser) && names.match(name_of(function)) &&
        (!is_3510 || function.getName().contains("RepeatParams"))) {
      refuse_uses(function,
                  "this form of " + unqualified(name_of(function)).str() +
                      " needs the part of UB that --cce-disable-asc-reserved-ubuf frees",
                  sites, problems);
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
  for (const llvm::Function& function : module) {
    if (function.hasFnAttribute(fact::kAlgorithm)) {
      refuse_uses(function, "device code cannot use the algorithm " + name_of(function).str(),
                  sites, problems);
    }
  }
  if ((options.kernel_flags & abi::kNoUbForLibrary) != 0 && options.arch != abi::Arch::dav_2002) {
    refuse_library_ub(module, options.arch, sites, problems);
  }
}

}  // namespace shmsim::compiler
