#include "tools/report/quotes.h"

#include <sys/stat.h>

#include <tuple>

#include "device/base/text_file.h"

namespace shmsim::report_tool {

std::string Quotes::of(const Label& label) {
  std::string text = label.source ? *label.source : from_file(label.where);
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::string Quotes::from_file(const SourceLocation& where) {
  const auto [entry, fresh] = files_.try_emplace(where.file);
  std::vector<std::string>& lines = entry->second;
  // The time of the last change also tells of an older file that was moved into place.
  if (struct stat status{}; fresh && where.file.starts_with('/') &&
                            ::stat(where.file.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
                            std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) <=
                                std::tie(trace_.written.tv_sec, trace_.written.tv_nsec)) {
    lines = read_lines(where.file).value_or(lines);
  }
  return where.line >= 1 && where.line <= lines.size() ? lines[where.line - 1] : "";
}

}  // namespace shmsim::report_tool
