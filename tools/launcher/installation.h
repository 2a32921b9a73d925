// The tree that the command stands in, which may be a build tree or an installed one.
#pragma once

#include <string>
#include <string_view>

namespace shmsim::launcher {

// The absolute form of a path below its root, such as "lib/pkgconfig".
std::string installed_path(std::string_view relative);

}  // namespace shmsim::launcher
