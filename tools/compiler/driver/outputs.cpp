#include "tools/compiler/driver/outputs.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <fstream>
#include <optional>

#include "tools/compiler/driver/request.h"

namespace shmsim::compiler {
namespace {

// What a file of each kind is called, and how one that holds text begins.
struct KindTraits {
  const char* name;
  const char* start = nullptr;
};

// In the order of FileKind.
constexpr KindTraits kKinds[] = {
    {"an object file"},
    {"a program or a shared library"},
    {"a static library"},
    {"a precompiled header"},
    {"a file of diagnostics"},
    {"a compiler's assembly", "^(; ModuleID|(\t\\.(text|intel_syntax)[^\n]*\n)*\t\\.file\t)"},
    {"preprocessed source", "^# [01] \""},
    {"preprocessed source ending in .i, .ii, .ld or .lds", "^"},
    {"a list of dependencies", "^([^\n]|\\\\\n)+: ( *\\\\\n +)?([^ \n]|\\\\ )+\\.[A-Za-z+]+[ \n]"},
    {"a compiler's report",
     "^( +VMA |\n?Archive member|reference\t|\\{ ?\"(directory|traceEvents)|--- !)"},
};

constexpr char kSourceEndings[] =
    "(\\.(asc|cce|[ch](c|h|pp|xx|\\+\\+)?|C|cuh?|inc|inl|[it]pp|tcc|def|S|py|sh|cmake|mk|md)|"
    "(^|/)(CMakeLists\\.txt|[Mm]akefile))$";

bool matches(const char* pattern, llvm::StringRef text) { return llvm::Regex(pattern).match(text); }

// Empty if the file holds nothing that could be lost, as /dev/null does.
std::string start_of(const std::string& path) {
  std::string start(4096, '\0');
  std::ifstream file;
  if (llvm::sys::fs::is_regular_file(path)) {
    file.open(path, std::ios::binary);
  }
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

std::optional<FileKind> binary_kind_of(llvm::StringRef start) {
  switch (llvm::identify_magic(start)) {
    case llvm::file_magic::elf_relocatable:
    case llvm::file_magic::bitcode:
      return FileKind::object;
    case llvm::file_magic::elf_executable:
    case llvm::file_magic::elf_shared_object:
      return FileKind::program;
    case llvm::file_magic::archive:
      return FileKind::archive;
    case llvm::file_magic::clang_ast:
      return FileKind::precompiled_header;
    default:
      return start.starts_with("DIAG") ? std::optional(FileKind::diagnostics) : std::nullopt;
  }
}

std::string resolved(const std::string& path) {
  std::error_code unreachable;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unreachable),
                                           unreachable);
}

bool may_replace(const Output& output, const KindTraits& traits) {
  const std::string start = start_of(output.path);
  if (start.empty()) {
    return true;
  }
  if (traits.start == nullptr) {
    return binary_kind_of(start) == output.kind;
  }
  if (binary_kind_of(start) || start.find('\0') != std::string::npos) {
    return false;
  }
  if (output.kind == FileKind::unmarked_text) {
    return matches("\\.(ii?|lds?)$", resolved(output.path));
  }
  // A line marker proves where the text came from, whatever it is called.
  return matches(traits.start, start) &&
         (output.kind == FileKind::preprocessed || !matches(kSourceEndings, resolved(output.path)));
}

bool is_a_stream(const std::string& path) {
  std::error_code missing;
  return path == "-" || path.starts_with("/dev/std") || std::filesystem::is_other(path, missing);
}

bool are_one_file(const std::string& one, const std::string& other) {
  return llvm::sys::fs::equivalent(one, other) || resolved(one) == resolved(other);
}

}  // namespace

void require_harmless(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  for (const Output& output : outputs) {
    if (output.path.empty() || is_a_stream(output.path)) {
      continue;
    }
    const std::string subject = "the output '" + output.path + "' ";
    for (const std::string& input : inputs) {
      if (llvm::sys::fs::equivalent(output.path, input)) {
        throw UsageError(subject + "would replace the input '" + input + "'");
      }
    }
    const KindTraits& traits = kKinds[static_cast<std::size_t>(output.kind)];
    for (const Output& other : outputs) {
      if (other.kind != output.kind && are_one_file(output.path, other.path)) {
        throw UsageError(subject + "is named for two different files");
      }
    }
    if (!may_replace(output, traits)) {
      throw UsageError(subject + "would replace a file that is not " + traits.name +
                       "; choose another name, or remove the file first");
    }
  }
}

bool is_for_linker(const std::string& path) {
  return matches("\\.(o|a|so(\\.[0-9]+)*)$", path) || binary_kind_of(start_of(path)).has_value();
}

}  // namespace shmsim::compiler
