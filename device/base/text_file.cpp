#include "device/base/text_file.h"

#include <iconv.h>

#include <algorithm>
#include <fstream>
#include <string_view>

namespace shmsim {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Nothing if the text is not in that encoding.
std::optional<std::string> to_utf8(std::string text, const char* encoding) {
  const iconv_t converter = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string result(2 * text.size(), '\0');
  char* from = text.data();
  char* to = result.data();
  std::size_t unread = text.size();
  std::size_t room = result.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  result.resize(result.size() - room);
  return unread == 0 ? std::optional(std::move(result)) : std::nullopt;
}

struct TextFile {
  explicit TextFile(const std::string& path) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      if (lines.empty() && line.starts_with(kByteOrderMark)) {
        line.erase(0, kByteOrderMark.size());
      }
      if (line.ends_with('\r')) {
        line.pop_back();
      }
      // The whole file decides, as a short word in GBK can pass for UTF-8.
      const bool is_ascii = std::ranges::none_of(line, [](char byte) { return byte & 0x80; });
      is_utf8 = is_utf8 && (is_ascii || to_utf8(line, "UTF-8"));
      lines.push_back(std::move(line));
    }
    was_read = file.eof();
  }

  std::string decoded(const std::string& text) const {
    return is_utf8 ? text : to_utf8(text, "GB18030").value_or(text);
  }

  std::vector<std::string> lines;
  bool was_read = false;
  bool is_utf8 = true;
};

}  // namespace

std::optional<std::vector<std::string>> read_lines(const std::string& path) {
  TextFile file(path);
  if (!file.was_read) {
    return std::nullopt;
  }
  for (std::string& line : file.lines) {
    line = file.decoded(line);
  }
  return std::move(file.lines);
}

std::optional<SplitLine> read_line(const std::string& path, std::uint32_t line,
                                   std::uint32_t column) {
  const TextFile file(path);
  if (line == 0 || line > file.lines.size()) {
    return std::nullopt;
  }
  const std::string& text = file.lines[line - 1];
  const std::size_t split = column == 0 ? text.size() : std::min<size_t>(column - 1, text.size());
  return SplitLine{file.decoded(text.substr(0, split)), file.decoded(text.substr(split))};
}

std::uint32_t column_without_mark(const std::string& path, std::uint32_t line,
                                  std::uint32_t column) {
  constexpr std::uint32_t kBytes = kByteOrderMark.size();
  if (line != 1 || column <= kBytes) {
    return column;
  }
  std::string start(kBytes, '\0');
  std::ifstream(path).read(start.data(), kBytes);
  return start == kByteOrderMark ? column - kBytes : column;
}

}  // namespace shmsim
