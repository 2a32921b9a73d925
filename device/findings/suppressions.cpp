#include "device/findings/suppressions.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "device/base/text_file.h"

namespace shmsim {
namespace {

bool glob(const std::string& pattern, const std::string& text) {
  return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool has_more(std::istream& words) { return !(words >> std::ws).eof() && words.peek() != '#'; }

}  // namespace

Suppressions::Suppressions(const std::string& path) {
  const auto lines = read_lines(path);
  if (!lines) {
    throw std::invalid_argument(
        fmt::format("cannot read the suppressions in {}: {}", path, std::strerror(errno)));
  }
  for (std::size_t i = 0; i < lines->size(); ++i) {
    try {
      if (const auto rule = parse((*lines)[i])) {
        rules_.push_back(*rule);
      }
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}:{}: {}", path, i + 1, error.what()));
    }
  }
}

std::optional<Suppressions::Rule> Suppressions::parse(const std::string& line) {
  if (line.find('\0') != line.npos) {
    throw std::invalid_argument("this is not UTF-8 text; if it is UTF-16, save it again as UTF-8");
  }
  if (line.find('\r') != line.npos) {
    throw std::invalid_argument("a line ends in CR alone; save the file with LF or CRLF");
  }
  std::istringstream words(line);
  if (!has_more(words)) {
    return std::nullopt;
  }
  std::string kind;
  words >> kind;
  Rule rule{finding_kind_named(kind)};
  if (!rule.kind && kind != "*") {
    throw std::invalid_argument(fmt::format("'{}' is not a kind of finding", kind));
  }
  while (has_more(words)) {
    std::string key;
    std::string pattern;
    std::getline(words, key, '=');
    words >> std::quoted(pattern);
    if ((key != "file" && key != "function") || pattern.empty()) {
      throw std::invalid_argument(
          fmt::format("expected file=PATTERN or function=PATTERN at '{}'", key));
    }
    (key == "file" ? rule.file : rule.function) = pattern;
  }
  return rule;
}

bool Suppressions::Rule::matches(const SourceLocation& where) const {
  const auto fits = [&](const SourceLocation& frame) {
    return (glob(file, frame.file) || glob("*/" + file, frame.file)) &&
           (glob(function, frame.function) || glob("*::" + function, frame.function) ||
            glob(function + "<*", frame.function) || glob("*::" + function + "<*", frame.function));
  };
  return fits(where) || std::ranges::any_of(where.callers, fits);
}

bool Suppressions::match(const Finding& finding) const {
  return std::any_of(rules_.begin(), rules_.end(), [&](const Rule& rule) {
    return rule.kind.value_or(finding.kind) == finding.kind &&
           (rule.matches(finding.where) ||
            std::any_of(finding.notes.begin(), finding.notes.end(),
                        [&](const Note& note) { return rule.matches(note.where); }));
  });
}

}  // namespace shmsim
