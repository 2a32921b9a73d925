#include "tools/report/quotes.h"

#include <sys/stat.h>

#include <algorithm>
#include <tuple>

#include "device/base/text_file.h"

namespace shmsim::report_tool {

std::string Quotes::of(const Label& label) {
  std::string text = label.source ? *label.source : from_file(label.where);
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

// A label of the same line may be surer of its text, as it knew which program or library holds it.
std::string Quotes::of(const Remark& remark) {
  const auto same_line = std::ranges::find_if(trace_.labels, [&](const Label& label) {
    return label.where.line == remark.where.line && label.where.file == remark.where.file;
  });
  return of(same_line != trace_.labels.end() ? *same_line
                                             : Label{"", "", remark.where, remark.source});
}

std::string Quotes::from_file(const SourceLocation& where) {
  const std::vector<std::string>& lines = untouched_file(where.file);
  return where.line >= 1 && where.line <= lines.size() ? lines[where.line - 1] : "";
}

const std::vector<std::string>& Quotes::untouched_file(const std::string& path) {
  const auto [entry, fresh] = files_.try_emplace(path);
  std::vector<std::string>& lines = entry->second;
  // The time of the last change also tells of an older file that was moved into place.
  if (struct stat status{}; fresh && path.starts_with('/') && ::stat(path.c_str(), &status) == 0 &&
                            S_ISREG(status.st_mode) &&
                            std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) <=
                                std::tie(trace_.written.tv_sec, trace_.written.tv_nsec)) {
    lines = read_lines(path).value_or(lines);
  }
  return lines;
}

}  // namespace shmsim::report_tool
