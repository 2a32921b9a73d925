// Whether a pass has skipped text that may hold another pass's kernels, as a test of
// `__DAV_C220_VEC__` round a whole file makes the host's pass do.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace shmsim::compiler {

struct SkippedCode {
  bool names_kernel = false;
  bool is_for_device = false;  // Its kernels may come from a macro or another file.
};

// `skipped` must last as long as the preprocessor reads.
void watch_skipped_code(clang::Preprocessor& preprocessor, SkippedCode& skipped);

}  // namespace shmsim::compiler
