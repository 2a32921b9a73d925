// The file of --findings: one line of JSON for each finding.
#pragma once

#include <string>

namespace shmsim {

void append_to_findings_file(const std::string& line);

}  // namespace shmsim
