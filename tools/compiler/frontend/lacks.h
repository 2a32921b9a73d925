// Where a program fails for a name or a header of the vendor's that shmsim lacks, one line says so.
//
// Nothing is declared for this, and the list is read only once a lookup has failed. So it costs a
// sound program no time, and no name of a program's can clash with it. After the first such line
// only others like it are printed, since the remaining errors mostly follow from it.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

namespace shmsim::compiler {

// For the host's pass, through which the errors of all passes go.
void reword_lacks(clang::CompilerInstance& host);

// For each pass.
std::unique_ptr<clang::ASTConsumer> watch_lookups();

}  // namespace shmsim::compiler
