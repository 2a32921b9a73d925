#include "device/findings/finding_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "device/base/abridged.h"
#include "device/base/text_file.h"

namespace shmsim {
namespace {

constexpr KindWords kKindWords[] = {
    {"race", "Data race",
     "Two cores, PEs, engines or host threads touch the same bytes with no order between them."},
    {"pipe-hazard", "Hazard between pipes",
     "Two pipes or engines of one core touch the same bytes with no order between them."},
    {"stale-cache", "Stale cache line",
     "A scalar access goes through a cache line that is old, or was never written back."},
    {"deadlock", "Deadlock", "Everybody waits, and nobody can move."},
    {"collective-mismatch", "Collective calls that differ",
     "The PEs do not make the same collective call with the same arguments."},
    {"out-of-bounds", "Access out of bounds",
     "An access leaves its allocation or a core's buffer."},
    {"misaligned", "Misaligned access",
     "An address or a size is not the multiple that its call needs."},
    {"use-after-free", "Use after free", "Memory is used after its free, or freed while in use."},
    {"uninitialized", "Use of an unwritten value", "A value is used that nothing has written."},
    {"not-symmetric", "Memory that is not symmetric",
     "A call needs an address on the symmetric heap, and gets another."},
    {"bad-pe", "No such PE", "A call names a PE that is not in the job or the team."},
    {"unsupported", "Unsupported call", "The chip or shmsim lacks what the program asks for."},
    {"api-misuse", "Misuse of the API", "A call breaks a rule of its interface."}};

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

// Frame 0 is the place itself.
const SourceLocation& frame_of(const SourceLocation& where, std::size_t index) {
  return index == 0 ? where : where.callers[index - 1];
}

// "in 'send', called from here", at the caller of a frame.
Note call_of(const SourceLocation& where, std::size_t frame) {
  return {where.callers[frame],
          fmt::format("in '{}'{}", abridged(frame_of(where, frame).function), kCalledFromHere)};
}

std::string note_line(const Note& note) {
  return fmt::format("{}: note: {}\n", position_of(note.where), note.text);
}

// Prints what stands under a located line. Chains are long and mostly alike, so each ends where it
// joins one above it, and only its last call is quoted.
class Surroundings {
 public:
  std::string of(const SourceLocation& where) {
    if (where.line == 0 || where == std::exchange(above_, where)) {
      return {};
    }
    std::string text = excerpt(where);
    for (std::size_t frame = 0; frame < where.callers.size(); ++frame) {
      text += note_line(call_of(where, frame));
      if (!chains_.insert(positions_of(std::span(where.callers).subspan(frame))).second) {
        return text;
      }
    }
    return where.callers.empty() ? text : text + excerpt(where.callers.back());
  }

 private:
  SourceLocation above_;
  std::set<std::string> chains_;
};

std::string notes_as_text(std::span<const Note> notes, Surroundings& surroundings) {
  std::string text;
  for (const Note& note : notes) {
    text += note_line(note) + surroundings.of(note.where);
  }
  return text;
}

nlohmann::json place_as_json(const SourceLocation& where) {
  return {{"file", where.file},
          {"line", where.line},
          {"column", where.column},
          {"function", where.function}};
}

nlohmann::json located(const SourceLocation& where, const std::string& text) {
  nlohmann::json record = place_as_json(where);
  record["message"] = text;
  record["callers"] = nlohmann::json::array();
  for (const SourceLocation& caller : where.callers) {
    record["callers"].push_back(place_as_json(caller));
  }
  return record;
}

}  // namespace

std::span<const KindWords> finding_kinds() { return kKindWords; }

std::string_view name_of(FindingKind kind) {
  return kKindWords[static_cast<std::size_t>(kind)].name;
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const KindWords* found = std::ranges::find(kKindWords, name, &KindWords::name);
  if (found == std::end(kKindWords)) {
    return std::nullopt;
  }
  return static_cast<FindingKind>(found - kKindWords);
}

std::string position_of(const SourceLocation& where) {
  if (where.line == 0) {
    return where.file.empty() ? "shmsim" : where.file;
  }
  return fmt::format("{}:{}:{}", where.file, where.line, where.column);
}

std::string positions_of(std::span<const SourceLocation> places) {
  std::string text;
  for (const SourceLocation& place : places) {
    text += (text.empty() ? "" : ", ") + position_of(place);
  }
  return text;
}

std::string line_and_callers(const SourceLocation& where) {
  return fmt::format("{}:{} {}", where.file, where.line, positions_of(where.callers));
}

std::vector<Note> callers_as_notes(const SourceLocation& where) {
  std::vector<Note> notes;
  for (std::size_t frame = 0; frame < where.callers.size(); ++frame) {
    notes.push_back(call_of(where, frame));
  }
  return notes;
}

std::string as_text(std::span<const Note> notes) {
  Surroundings surroundings;
  return notes_as_text(notes, surroundings);
}

std::string as_text(const Finding& finding, bool is_error) {
  Surroundings surroundings;
  const std::string heading =
      fmt::format("{}: {}: {} [{}]\n{}", position_of(finding.where), is_error ? "error" : "warning",
                  finding.text, name_of(finding.kind), surroundings.of(finding.where));
  return heading + notes_as_text(finding.notes, surroundings);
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
