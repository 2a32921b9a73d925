#include "tools/compiler/frontend/qualifier_macros.h"

namespace shmsim::compiler {
namespace {

bool names_device_in_brackets(const clang::MacroInfo& macro) {
  return macro.getNumTokens() == 3 && macro.tokens()[0].is(clang::tok::l_square) &&
         macro.tokens()[1].is(clang::tok::identifier) &&
         macro.tokens()[1].getIdentifierInfo()->isStr("aicore");
}

class QualifierKeeper : public clang::PPCallbacks {
 public:
  explicit QualifierKeeper(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    clang::IdentifierInfo* macro = name.getIdentifierInfo();
    const clang::MacroDirective* earlier = directive->getPrevious();
    if (earlier != nullptr && earlier->isDefined() &&
        (macro->isStr("__aicore__") || macro->isStr("__global__") || macro->isStr("__gm__")) &&
        (is_cpu_mode(preprocessor_) || names_device_in_brackets(*directive->getMacroInfo()))) {
      preprocessor_.appendDefMacroDirective(macro,
                                            const_cast<clang::MacroInfo*>(earlier->getMacroInfo()));
    }
  }

 private:
  clang::Preprocessor& preprocessor_;
};

}  // namespace

void keep_qualifiers(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<QualifierKeeper>(preprocessor));
}

bool is_cpu_mode(clang::Preprocessor& preprocessor) {
  return preprocessor.isMacroDefined("SHMSIM_CPU_MODE");
}

}  // namespace shmsim::compiler
