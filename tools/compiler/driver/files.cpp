#include "tools/compiler/driver/files.h"

#include <clang/Driver/Options.h>
#include <llvm/Option/ArgList.h>

#include <filesystem>

namespace shmsim::compiler {
namespace {

using namespace clang::driver::options;
using llvm::opt::ArgList;
using Path = std::filesystem::path;

// What a command makes, and the ending of its name when there is no -o. Without an ending it goes
// to standard output.
struct Product {
  FileKind kind;
  const char* ending = nullptr;
};

Product product_of(const ArgList& arguments) {
  const bool emits_llvm = arguments.hasArg(OPT_emit_llvm);
  if (arguments.hasArg(OPT_M, OPT_MM)) {
    return {FileKind::dependencies};
  }
  if (arguments.hasArg(OPT_E)) {
    return {arguments.hasArg(OPT_P, OPT_dM) ? FileKind::unmarked_text : FileKind::preprocessed};
  }
  if (arguments.hasArg(OPT_S)) {
    return {FileKind::assembly, emits_llvm ? ".ll" : ".s"};
  }
  if (arguments.hasArg(OPT_emit_ast, OPT__precompile) ||
      arguments.getLastArgValue(OPT_x).ends_with("-header") ||
      Path(arguments.getLastArgValue(OPT_o).str()).extension() == ".pch" ||
      Path(arguments.getLastArgValue(OPT_o).str()).extension() == ".gch") {
    return {FileKind::precompiled_header};
  }
  if (arguments.hasArg(OPT_c)) {
    return {FileKind::object, emits_llvm ? ".bc" : ".o"};
  }
  if (arguments.hasArg(OPT_emit_static_lib)) {
    return {FileKind::archive};
  }
  return {arguments.hasArg(OPT_r) ? FileKind::object : FileKind::program};
}

void add_products(const ArgList& arguments, const std::vector<std::string>& sources, Files& files) {
  const Product product = product_of(arguments);
  const Path named = arguments.getLastArgValue(OPT_o).str();
  const bool compiles_only =
      arguments.hasArg(OPT_c, OPT_S, OPT_E, OPT_M, OPT_MM, OPT_fsyntax_only) ||
      product.kind == FileKind::precompiled_header;
  files.links = !compiles_only && product.kind != FileKind::archive;
  if (!named.empty() || !compiles_only) {
    files.outputs.push_back({named.empty() ? "a.out" : named, product.kind});
  }
  for (const Path source : sources) {
    if (named.empty() && product.ending != nullptr) {
      files.outputs.push_back({source.filename().replace_extension(product.ending), product.kind});
    }
    if (arguments.hasArg(OPT_MD, OPT_MMD) && !arguments.hasArg(OPT_MF)) {
      files.outputs.push_back(
          {Path(named.empty() ? source.filename() : named).replace_extension(".d"),
           FileKind::dependencies});
    }
  }
}

// The words that clang hands on to another tool unread.
struct Handed {
  llvm::StringLiteral option;
  FileKind kind;
};
constexpr Handed kPreprocessorOutputs[] = {{"MD", FileKind::dependencies},
                                           {"MMD", FileKind::dependencies},
                                           {"MF", FileKind::dependencies},
                                           {"dependency-file", FileKind::dependencies}};
constexpr Handed kLinkerOutputs[] = {{"o", FileKind::program},
                                     {"output", FileKind::program},
                                     {"Map", FileKind::report},
                                     {"why-extract", FileKind::report},
                                     {"dependency-file", FileKind::dependencies}};

void add_handed_on(const ArgList& arguments, std::initializer_list<ID> options,
                   llvm::ArrayRef<Handed> outputs, Files& files) {
  std::vector<llvm::StringRef> words;
  for (const ID option : options) {
    for (const llvm::opt::Arg* argument : arguments.filtered(option)) {
      llvm::append_range(words, argument->getValues());
    }
  }
  for (auto word = words.begin(); word != words.end(); ++word) {
    auto [name, value] = word->split('=');
    const Handed* output = llvm::find_if(outputs, [name = name](const Handed& handed) {
      return name.starts_with("-") && name.ltrim('-') == handed.option;
    });
    if (output != outputs.end()) {
      value = value.empty() && word + 1 != words.end() ? *++word : value;
      files.outputs.push_back({value.str(), output->kind});
    } else if (name.ltrim('-') == "soname" || name == "-h") {
      word += value.empty() && word + 1 != words.end() ? 1 : 0;  // The output's own name.
    } else {
      files.inputs.push_back((name.starts_with("-") ? value : *word).str());
    }
  }
}

void add_libraries(const ArgList& arguments, Files& files) {
  for (const std::string& library : arguments.getAllArgValues(OPT_l)) {
    for (const Path folder : arguments.getAllArgValues(OPT_L)) {
      for (const char* ending : {".so", ".a"}) {
        files.inputs.push_back(
            folder / (library.starts_with(':') ? library.substr(1) : "lib" + library + ending));
      }
    }
  }
}

}  // namespace

Files files_of(const ArgList& arguments, const std::vector<std::string>& sources) {
  Files files;
  for (const ID option :
       {OPT_INPUT, OPT__DASH_DASH, OPT_include, OPT_imacros, OPT_include_pch, OPT_T}) {
    llvm::append_range(files.inputs, arguments.getAllArgValues(option));
  }
  add_products(arguments, sources, files);
  const std::pair<ID, FileKind> kNamedOutputs[] = {
      {OPT_MF, FileKind::dependencies},
      {OPT_MJ, FileKind::report},
      {OPT_ftime_trace_EQ, FileKind::report},
      {OPT_foptimization_record_file_EQ, FileKind::report},
      {OPT__serialize_diags, FileKind::diagnostics}};
  for (const auto& [option, kind] : kNamedOutputs) {
    if (arguments.hasArg(option)) {
      files.outputs.push_back({arguments.getLastArgValue(option).str(), kind});
    }
  }
  add_handed_on(arguments, {OPT_Wp_COMMA, OPT_Xpreprocessor, OPT_Xclang}, kPreprocessorOutputs,
                files);
  if (files.links) {
    add_handed_on(arguments, {OPT_Wl_COMMA, OPT_Xlinker}, kLinkerOutputs, files);
    add_libraries(arguments, files);
  }
  return files;
}

}  // namespace shmsim::compiler
