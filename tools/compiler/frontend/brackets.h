// The older way to name a function's sides: `[aicore]` and `[host, aicore]`.
//
// No attribute can be spelled so. Each token of such a list therefore reaches the parser as a
// keyword that stands for an attribute, and keeps its place in the source.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace shmsim::compiler {

inline constexpr char kHostKeyword[] = "shmsim_host";
inline constexpr char kDeviceKeyword[] = "shmsim_device";

class BracketReader {
 public:
  // Sees each token once, on its way to the parser.
  void read(clang::Preprocessor& preprocessor, clang::Token& token);

 private:
  unsigned tokens_left_ = 0;
  clang::tok::TokenKind previous_ = clang::tok::unknown;
};

}  // namespace shmsim::compiler
