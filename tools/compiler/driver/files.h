// The files that clang and the linker will read and write for a command line.
#pragma once

#include <string>
#include <vector>

#include "tools/compiler/driver/outputs.h"

namespace llvm::opt {
class ArgList;
}

namespace shmsim::compiler {

struct Files {
  std::vector<std::string> inputs;  // May name more than is read, and files that do not exist.
  std::vector<Output> outputs;
  bool links = false;
};

// `sources` are the inputs that are to be compiled.
Files files_of(const llvm::opt::ArgList& arguments, const std::vector<std::string>& sources);

}  // namespace shmsim::compiler
