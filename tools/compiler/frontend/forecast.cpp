#include "tools/compiler/frontend/forecast.h"

#include <clang/Lex/HeaderSearchOptions.h>
#include <llvm/Support/Path.h>

#include <deque>

namespace shmsim::compiler {
namespace {

clang::OptionalFileEntryRef find_header(const clang::CompilerInstance& host, llvm::StringRef beside,
                                        llvm::StringRef name) {
  const auto look_in = [&](llvm::StringRef folder) {
    return host.getFileManager().getOptionalFileRef((folder + "/" + name).str());
  };
  clang::OptionalFileEntryRef found = look_in(beside.empty() ? "." : beside);
  for (const auto& folder : host.getHeaderSearchOpts().UserEntries) {
    const bool is_users =
        folder.Group == clang::frontend::Angled || folder.Group == clang::frontend::Quoted;
    found = !found && is_users ? look_in(folder.Path) : found;
  }
  return found;
}

}  // namespace

Forecast forecast_for(const clang::CompilerInstance& host) {
  Forecast forecast;
  clang::SourceManager& sources = host.getSourceManager();
  llvm::DenseSet<const clang::FileEntry*> seen;
  std::deque<llvm::MemoryBufferRef> texts{sources.getBufferOrFake(sources.getMainFileID())};
  for (; !texts.empty() && !(forecast.has_kernels && forecast.has_cube_code); texts.pop_front()) {
    llvm::StringRef text = texts.front().getBuffer();
    const llvm::StringRef folder =
        llvm::sys::path::parent_path(texts.front().getBufferIdentifier());
    forecast.has_kernels |= text.contains("__global__");
    forecast.has_cube_code |= text.contains("ASCEND_IS_AIC") || text.contains("AscendC::AIC");
    while (!(text = text.split("#include \"").second).empty()) {
      const clang::OptionalFileEntryRef header = find_header(host, folder, text.split('"').first);
      if (header && seen.insert(&header->getFileEntry()).second) {
        texts.push_back(sources.getMemoryBufferForFileOrFake(*header));
      }
    }
  }
  return forecast;
}

}  // namespace shmsim::compiler
