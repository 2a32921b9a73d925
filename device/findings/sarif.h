// Findings in SARIF 2.1.0, with all that GitHub's code scanning requires. A log is its opening, its
// results with commas between them, and its closing.
#pragma once

#include <string>
#include <string_view>

#include "device/findings/finding.h"

namespace shmsim {

// How every opening starts, whichever rules it goes on to list.
inline constexpr std::string_view kSarifMark =
    R"({"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/)"
    R"(sarif-schema-2.1.0.json","version":"2.1.0","runs":[{"tool":{"driver":{"name":"shmsim",)";
inline constexpr std::string_view kSarifClosing = "]}]}\n";

std::string sarif_opening();                                  // One line.
std::string as_sarif(const Finding& finding, bool is_error);  // So is this.

}  // namespace shmsim
