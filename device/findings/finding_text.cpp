#include "device/findings/finding_text.h"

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

// As wide as the text, in which a Chinese character takes two columns. Tabs are kept.
std::string blanked(std::string_view text) {
  if (const std::size_t tab = text.find('\t'); tab != std::string_view::npos) {
    return blanked(text.substr(0, tab)) + '\t' + blanked(text.substr(tab + 1));
  }
  const std::size_t padding = fmt::format("{:{}}", text, text.size()).size() - text.size();
  return std::string(text.size() - padding, ' ');
}

// Marks the name that the rest of the line starts with.
std::string underline(const SplitLine& line) {
  const auto end = std::find_if_not(line.rest.begin(), line.rest.end(), [](unsigned char byte) {
    return std::isalnum(byte) || byte == '_' || byte == ':';
  });
  const auto length = static_cast<std::size_t>(end - line.rest.begin());
  return blanked(line.before) + '^' + std::string(length > 0 ? length - 1 : 0, '~');
}

std::string excerpt(const SourceLocation& where) {
  if (where.line == 0) {
    return {};
  }
  const std::optional<SplitLine> line = read_line(where.file, where.line, where.column);
  if (!line) {
    return {};
  }
  std::string text = fmt::format("{:5} | {}{}\n", where.line, line->before, line->rest);
  if (!line->rest.empty()) {
    text += fmt::format("      | {}\n", underline(*line));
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
