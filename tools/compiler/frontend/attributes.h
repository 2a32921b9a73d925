// The attributes behind the qualifiers of shmsim/language.h.
#pragma once

namespace shmsim::compiler {

// Whether the file being parsed has declared a kernel so far.
bool& kernel_was_declared();

}  // namespace shmsim::compiler
