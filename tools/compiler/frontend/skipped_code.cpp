#include "tools/compiler/frontend/skipped_code.h"

namespace shmsim::compiler {
namespace {

class SkipWatcher : public clang::PPCallbacks {
 public:
  SkipWatcher(const clang::Preprocessor& preprocessor, SkippedCode& skipped)
      : preprocessor_(preprocessor), skipped_(skipped) {}

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*end*/) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (sources.isInSystemHeader(range.getBegin())) {
      return;
    }
    const llvm::StringRef text = clang::Lexer::getSourceText(
        clang::CharSourceRange::getCharRange(range), sources, preprocessor_.getLangOpts());
    skipped_.names_kernel |= text.contains("__global__");
    for (const char* macro : {"__DAV_", "__CCE_AICORE__", "__NPU_ARCH__", "__NPU_DEVICE__"}) {
      skipped_.is_for_device |= text.contains(macro);
    }
  }

 private:
  const clang::Preprocessor& preprocessor_;
  SkippedCode& skipped_;
};

}  // namespace

void watch_skipped_code(clang::Preprocessor& preprocessor, SkippedCode& skipped) {
  preprocessor.addPPCallbacks(std::make_unique<SkipWatcher>(preprocessor, skipped));
}

}  // namespace shmsim::compiler
