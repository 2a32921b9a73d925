#include "tools/launcher/installation.h"

#include <filesystem>

namespace shmsim::launcher {

std::string installed_path(std::string_view relative) {
  const std::filesystem::path command = std::filesystem::read_symlink("/proc/self/exe");
  return command.parent_path().parent_path() / relative;
}

}  // namespace shmsim::launcher
