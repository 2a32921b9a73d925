// What shmsim has to say about a program. A finding is a value until it is reported.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/base/site.h"

namespace shmsim {

enum class FindingKind {
  race,
  pipe_hazard,
  stale_cache,
  deadlock,
  collective_mismatch,
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialized,
  not_symmetric,
  bad_pe,
  unsupported,
  api_misuse,
};

std::string_view name_of(FindingKind kind);
std::optional<FindingKind> finding_kind_named(std::string_view name);

enum class Gravity {
  harmless,  // The vendor's own code relies on it: always a warning.
  fault,     // A warning in a plain run, an error under --check.
  certain,   // The answer is wrong on a card too: always an error.
};

bool counts_as_error(Gravity gravity);  // In this run.

struct Note {
  SourceLocation where;  // May be empty.
  std::string text;
};

struct Finding {
  FindingKind kind;
  Gravity gravity;
  SourceLocation where;
  std::string text;
  std::vector<Note> notes = {};
};

// Prints a finding unless it is suppressed, or the job has printed one of its kind for that line
// and its callers; repeats are counted. After an error the process exits with 66, whatever the
// program returns. Any thread may report.
void report(const Finding& finding);

// Counts a repeat and returns true if this process has reported the kind at the site, as gravely.
// It is cheap, so hot paths ask before they word a finding.
bool count_repeat(FindingKind kind, Gravity gravity, Site site);

// Reports at a site of this process, and remembers it for count_repeat.
void report(FindingKind kind, Gravity gravity, Site site, std::string text,
            std::vector<Note> notes = {});

// For a fault that the run cannot survive: reports an error and ends the process with 66.
[[noreturn]] void fail(const Finding& finding);
[[noreturn]] void fail(FindingKind kind, Site site, std::string text, std::vector<Note> notes = {});

}  // namespace shmsim
