// Some programs define the qualifiers themselves, for another compiler: `__aicore__` as `[aicore]`,
// and in CPU mode all of them as nothing. Such a definition is undone at once.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace shmsim::compiler {

void keep_qualifiers(clang::Preprocessor& preprocessor);

bool is_cpu_mode(clang::Preprocessor& preprocessor);

}  // namespace shmsim::compiler
