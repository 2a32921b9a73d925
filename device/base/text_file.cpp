#include "device/base/text_file.h"

#include <fstream>
#include <string_view>

namespace shmsim {

std::optional<std::vector<std::string>> read_lines(const std::string& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (lines.empty() && line.starts_with(kByteOrderMark)) {
      line.erase(0, kByteOrderMark.size());
    }
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    lines.push_back(std::move(line));
  }
  if (!file.eof()) {
    return std::nullopt;
  }
  return lines;
}

}  // namespace shmsim
