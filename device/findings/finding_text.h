// The wording of findings, for people and for programs.
#pragma once

#include <span>
#include <string>

#include "device/findings/finding.h"

namespace shmsim {

// "file:line:column", or "shmsim" for no place.
std::string position_of(const SourceLocation& where);

// Lines in a compiler's form, each followed by the source that it names where that can be read.
std::string as_text(const Finding& finding, bool is_error);
// `shown` is the source that stands just above.
std::string as_text(std::span<const Note> notes, SourceLocation shown = {});

// One line.
std::string as_json(const Finding& finding, bool is_error);

}  // namespace shmsim
