// Text from kernels.
#pragma once

#include <string>
#include <string_view>

#include "device/core/core.h"
#include "utils/debug/asc_printf.h"

namespace shmsim::ascendc {

// As `%f` or `%d` prints it, whichever suits its type.
std::string to_text(PrintArgument value);

// Writes whole lines to standard output, past any buffer.
void write_lines(std::string_view lines);

}  // namespace shmsim::ascendc
