// The wording of findings, for people and for programs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/findings/finding.h"

namespace shmsim {

struct KindWords {
  std::string_view name;
  std::string_view title;
  std::string_view meaning;
};
std::span<const KindWords> finding_kinds();  // In the order of FindingKind.

// "file:line:column", or "shmsim" for no place.
std::string position_of(const SourceLocation& where);
std::string positions_of(std::span<const SourceLocation> places);  // With commas between.

// Equal for places that reports take as one: the same line, reached by the same calls.
std::string line_and_callers(const SourceLocation& where);

// Each ends in kCalledFromHere.
inline constexpr std::string_view kCalledFromHere = ", called from here";
std::vector<Note> callers_as_notes(const SourceLocation& where);

// Lines in a compiler's form, each followed by the source that it names, where that can be read,
// and by its callers.
std::string as_text(const Finding& finding, bool is_error);
std::string as_text(std::span<const Note> notes);

// One line.
std::string as_json(const Finding& finding, bool is_error);

}  // namespace shmsim
