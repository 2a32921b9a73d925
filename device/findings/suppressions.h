// Findings that the user has chosen not to hear of.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/findings/finding.h"

namespace shmsim {

// One rule a line: a kind or *, then `file=PATTERN`, `function=PATTERN`, both or neither. Patterns
// are the shell's, in double quotes if they hold spaces; # starts a comment.
class Suppressions {
 public:
  Suppressions() = default;
  // Throws std::invalid_argument, naming the file and the line.
  explicit Suppressions(const std::string& path);

  // A rule matches if any frame of the finding's own place does, or of one of its notes: which of
  // two racing accesses comes first is chance.
  bool match(const Finding& finding) const;

 private:
  struct Rule {
    std::optional<FindingKind> kind;
    std::string file = "*";
    std::string function = "*";

    bool matches(const SourceLocation& where) const;
  };

  static std::optional<Rule> parse(const std::string& line);

  std::vector<Rule> rules_;
};

}  // namespace shmsim
