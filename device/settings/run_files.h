// Keeps the files that a run writes apart from those that it reads, and from each other.
#pragma once

#include <string>
#include <vector>

#include "device/settings/settings.h"

namespace shmsim {

// Throws std::runtime_error if the trace or the findings would be written to a file that the
// settings or the command name for another purpose.
void require_separate_files(const Settings& settings, const std::vector<std::string>& command);

// The same for this process's own settings and command.
void require_separate_files();

}  // namespace shmsim
