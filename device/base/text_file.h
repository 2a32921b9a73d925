// Text files as people save them: with LF or CRLF, with or without a byte order mark, and in UTF-8
// or GBK. What is read from them is UTF-8, and has neither line ends nor the mark.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shmsim {

// Nothing, with errno set, if the file cannot be read.
std::optional<std::vector<std::string>> read_lines(const std::string& path);

struct SplitLine {
  std::string before;
  std::string rest;
};

// One line, split at a column. Both count from 1, and the column counts the file's own bytes.
std::optional<SplitLine> read_line(const std::string& path, std::uint32_t line,
                                   std::uint32_t column);

// The compiler counts a byte order mark as three columns of the first line, and editors do not.
std::uint32_t column_without_mark(const std::string& path, std::uint32_t line,
                                  std::uint32_t column);

}  // namespace shmsim
