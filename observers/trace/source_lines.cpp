#include "observers/trace/source_lines.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "device/base/text_file.h"

namespace shmsim::trace {
namespace {

// The earliest of all times if it is not known.
std::filesystem::file_time_type build_time_of(Site site) {
  Dl_info symbol{};
  link_map* module = nullptr;
  if (::dladdr1(site.address(), &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
    return std::filesystem::file_time_type::min();
  }
  std::error_code gone;
  return std::filesystem::last_write_time(
      *module->l_name != '\0' ? module->l_name : "/proc/self/exe", gone);
}

}  // namespace

const SourceLines::File& SourceLines::file_at(const std::string& path) {
  const auto [entry, fresh] = files_.try_emplace(path);
  File& file = entry->second;
  // A relative path is from the compiler's directory, and may mean another file here.
  if (std::error_code gone;
      fresh && path.starts_with('/') && std::filesystem::is_regular_file(path, gone)) {
    file.lines = read_lines(path).value_or(file.lines);
    file.written = std::filesystem::last_write_time(path, gone);
  }
  return file;
}

std::string SourceLines::text_at(Site site, const SourceLocation& where) {
  const FileTime built = std::min(build_time_of(site), run_began_);
  oldest_build_ = std::min(oldest_build_, built);
  return text_if_older(built, where);
}

std::string SourceLines::text_if_older(FileTime built, const SourceLocation& where) {
  const File& file = file_at(where.file);
  if (where.file.ends_with(".py")) {  // A script is not built.
    built = run_began_;
  }
  const bool is_known = where.line >= 1 && where.line <= file.lines.size() && file.written <= built;
  return is_known ? file.lines[where.line - 1] : "";
}

}  // namespace shmsim::trace
