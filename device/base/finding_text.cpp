#include "device/base/finding_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>

#include "device/base/text_file.h"

namespace shmsim {
namespace {

constexpr std::array<std::string_view, 13> kKindNames = {
    "race",          "pipe-hazard", "stale-cache",    "deadlock",      "collective-mismatch",
    "out-of-bounds", "misaligned",  "use-after-free", "uninitialized", "not-symmetric",
    "bad-pe",        "unsupported", "api-misuse"};

// Marks the name that starts at a byte of the line. Tabs are kept so that the mark lines up.
std::string underline(std::string_view line, std::size_t start) {
  std::string mark;
  for (const char byte : line.substr(0, start)) {
    if ((byte & 0xC0) != 0x80) {
      mark += byte == '\t' ? '\t' : ' ';
    }
  }
  const auto end = std::find_if_not(line.begin() + start, line.end(), [](unsigned char byte) {
    return std::isalnum(byte) || byte == '_' || byte == ':';
  });
  const auto length = static_cast<std::size_t>(end - line.begin()) - start;
  return mark + '^' + std::string(length > 0 ? length - 1 : 0, '~');
}

std::string excerpt(const SourceLocation& where) {
  if (where.line == 0) {
    return {};
  }
  const auto lines = read_lines(where.file);
  if (!lines || where.line > lines->size()) {
    return {};
  }
  const std::string& line = (*lines)[where.line - 1];
  std::string text = fmt::format("{:5} | {}\n", where.line, line);
  if (where.column > 0 && where.column <= line.size()) {
    text += fmt::format("      | {}\n", underline(line, where.column - 1));
  }
  return text;
}

nlohmann::json located(const SourceLocation& where, const std::string& text) {
  return {{"message", text},
          {"file", where.file},
          {"line", where.line},
          {"column", where.column},
          {"function", where.function}};
}

}  // namespace

std::string_view name_of(FindingKind kind) { return kKindNames[static_cast<std::size_t>(kind)]; }

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) {
    return std::nullopt;
  }
  return static_cast<FindingKind>(found - kKindNames.begin());
}

std::string position_of(const SourceLocation& where) {
  if (where.line == 0) {
    return where.file.empty() ? "shmsim" : where.file;
  }
  return fmt::format("{}:{}:{}", where.file, where.line, where.column);
}

std::string as_text(std::span<const Note> notes, SourceLocation shown) {
  std::string text;
  for (const Note& note : notes) {
    text += fmt::format("{}: note: {}\n", position_of(note.where), note.text);
    if (note.where != shown && note.where.line != 0) {
      text += excerpt(note.where);
      shown = note.where;
    }
  }
  return text;
}

std::string as_text(const Finding& finding, bool is_error) {
  return fmt::format("{}: {}: {} [{}]\n{}{}", position_of(finding.where),
                     is_error ? "error" : "warning", finding.text, name_of(finding.kind),
                     excerpt(finding.where), as_text(finding.notes, finding.where));
}

std::string as_json(const Finding& finding, bool is_error) {
  nlohmann::json record = located(finding.where, finding.text);
  record["kind"] = name_of(finding.kind);
  record["severity"] = is_error ? "error" : "warning";
  record["notes"] = nlohmann::json::array();
  for (const Note& note : finding.notes) {
    record["notes"].push_back(located(note.where, note.text));
  }
  return record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace shmsim
