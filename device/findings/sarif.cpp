#include "device/findings/sarif.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "device/base/file_identity.h"
#include "device/base/text_file.h"
#include "device/findings/finding_text.h"

namespace shmsim {
namespace {

// GitHub shows no more, and refuses a whole file for one result with ten times as many.
constexpr std::size_t kMostRelatedLocations = 100;

// The upload makes a path relative to the repository, and it must not lead through a link. One that
// the build has made relative already, as with -ffile-prefix-map, stays so.
std::string uri_of(const std::string& file) {
  constexpr std::string_view kUnreserved =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  const bool is_absolute = file.starts_with('/');
  const std::filesystem::path path =
      is_absolute ? target_of(file) : std::filesystem::path(file).lexically_normal();
  std::string uri = is_absolute ? "file://" : "";
  for (const char byte : path.native()) {
    uri += kUnreserved.find(byte) != kUnreserved.npos
               ? std::string(1, byte)
               : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

std::uint32_t code_points_in(std::string_view text) {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

// From the column to the end of its line.
nlohmann::json sarif_location(const SourceLocation& where) {
  const std::uint32_t line = std::max(where.line, 1U);
  std::uint32_t first = std::max(where.column, 1U);
  std::uint32_t length = 1;
  if (const auto text = where.line != 0 ? read_line(where.file, line, first) : std::nullopt) {
    first = 1 + code_points_in(text->before);
    length = code_points_in(text->rest);
  }
  const nlohmann::json region = {{"startLine", line},
                                 {"startColumn", first},
                                 {"endLine", line},
                                 {"endColumn", first + length}};
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(where.file)}}}, {"region", region}}}};
}

// In a message, "{0}" is a placeholder and "[text](1)" a link.
std::string message_text(std::string_view text, bool inside_link = false) {
  std::string escaped;
  for (const char character : text) {
    if (character == '{' || character == '}') {
      escaped += character;
    } else if (inside_link && (character == '[' || character == ']' || character == '\\')) {
      escaped += '\\';
    } else if (character == '(' && escaped.ends_with(']')) {
      escaped += ' ';
    }
    escaped += character;
  }
  return escaped;
}

// GitHub takes no result without a place, so one that has none stands at a note, or at the program.
SourceLocation anchor_of(const Finding& finding) {
  if (finding.where.line != 0) {
    return finding.where;
  }
  const auto located =
      std::ranges::find_if(finding.notes, [](const Note& note) { return note.where.line != 0; });
  return located != finding.notes.end() ? located->where : SourceLocation{"/proc/self/exe", ""};
}

}  // namespace

std::string sarif_opening() {
  nlohmann::json rules = nlohmann::json::array();
  for (const KindWords& kind : finding_kinds()) {
    rules.push_back({{"id", kind.name},
                     {"shortDescription", {{"text", kind.title}}},
                     {"fullDescription", {{"text", kind.meaning}}},
                     {"help",
                      {{"text", fmt::format("{} The page 'Findings' of shmsim's manual has the "
                                            "usual causes of '{}', and their fixes.",
                                            kind.meaning, kind.name)}}}});
  }
  return fmt::format(R"({}"rules":{}}}}},"columnKind":"unicodeCodePoints","results":[{})",
                     kSarifMark, rules.dump(), '\n');
}

std::string as_sarif(const Finding& finding, bool is_error) {
  std::vector<Note> notes = callers_as_notes(finding.where);
  for (const Note& note : finding.notes) {
    notes.push_back(note);
    std::ranges::move(callers_as_notes(note.where), std::back_inserter(notes));
  }
  // GitHub shows a related location only where the message links to it.
  std::string message = message_text(finding.text);
  nlohmann::json related = nlohmann::json::array();
  for (const Note& note : notes) {
    message += '\n';
    if (note.where.line != 0) {
      const std::string place = fmt::format(
          "{}:{}", std::filesystem::path(note.where.file).filename().native(), note.where.line);
      if (related.size() < kMostRelatedLocations) {
        nlohmann::json& location = related.emplace_back(sarif_location(note.where));
        location["id"] = related.size();
        location["message"]["text"] = message_text(note.text);
        message += fmt::format("[{}]({}): ", message_text(place, true), related.size());
      } else {
        message += message_text(place) + ": ";
      }
    }
    message += message_text(note.text);
  }
  const nlohmann::json result = {
      {"ruleId", name_of(finding.kind)},
      {"level", is_error ? "error" : "warning"},
      {"message", {{"text", message}}},
      {"locations", nlohmann::json::array({sarif_location(anchor_of(finding))})},
      {"relatedLocations", related}};
  return result.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace shmsim
