#pragma once

namespace shmsim::framework {

// The name of a stream's command that only ends the one before it; see Work::is_sequel.
inline constexpr char kSequelName[] = "the end of an operator";

}  // namespace shmsim::framework
