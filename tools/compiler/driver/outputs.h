// Keeps a command from writing over what it reads, or over a file that no such command has made.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shmsim::compiler {

enum class FileKind : std::uint8_t {
  object,
  program,  // Or a shared library.
  archive,
  precompiled_header,
  diagnostics,
  assembly,
  preprocessed,
  unmarked_text,  // What -P and -dM make.
  dependencies,
  report,  // Such as a link map.
};

struct Output {
  std::string path;
  FileKind kind;
};

// Throws a UsageError that names the first output which would destroy something.
void require_harmless(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);

// By its ending, if that is an object's or a library's, or else by what it holds.
bool is_for_linker(const std::string& path);

}  // namespace shmsim::compiler
