// `shmsim env`: the variables that lead build files for CANN to shmsim, as shell commands.
#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include "tools/launcher/installation.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {
namespace {

void print_export(const char* name, std::string_view value) {
  std::string quoted;
  for (const char character : value) {
    quoted += character == '\'' ? R"('\'')" : std::string(1, character);
  }
  fmt::print("export {}='{}'\n", name, quoted);
}

// The folder moves to the front if it is there already, so a second run changes nothing.
void print_prepended(const char* name, const std::string& folder) {
  const char* before = std::getenv(name);
  std::istringstream entries(before != nullptr ? before : "");
  std::string value = folder;
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (entry != folder) {
      value += ':' + entry;
    }
  }
  print_export(name, value);
}

// Operator packages install themselves there, and shmsim's own folder may not be writable.
std::string operator_folder() {
  const char* data = std::getenv("XDG_DATA_HOME");
  const char* home = std::getenv("HOME");
  return data != nullptr && *data == '/' ? fmt::format("{}/shmsim/opp", data)
         : home != nullptr               ? fmt::format("{}/.local/share/shmsim/opp", home)
                                         : installed_path(SHMSIM_CANN_FOLDER "/opp");
}

int env(const Arguments& /*arguments*/) {
  const std::string home = installed_path(SHMSIM_CANN_FOLDER);
  if (home.find(':') != std::string::npos) {
    throw std::runtime_error(
        fmt::format("{} cannot stand in a search path, as it holds a colon", home));
  }
  for (const char* name : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "SHMEM_HOME_PATH"}) {
    print_export(name, home);
  }
  print_export("ASCEND_OPP_PATH", operator_folder());
  print_export("shmsim_DIR", installed_path(SHMSIM_PACKAGE_FOLDER));
  print_prepended("PATH", home + "/bin");
  print_prepended("LIBRARY_PATH", home + "/lib64");
  print_prepended("LD_LIBRARY_PATH", home + "/lib64");
  print_prepended("CMAKE_PREFIX_PATH", home);
  print_prepended("PKG_CONFIG_PATH", installed_path("lib/pkgconfig"));
  return 0;
}

}  // namespace

Subcommand env_command() {
  return {.name = "env",
          .summary = "Print the shell commands that make build files for CANN use shmsim",
          .operands = "",
          .examples =
              "Examples:\n"
              "  eval \"$(shmsim env)\"\n"
              "  bisheng --npu-arch=dav-2201 add.asc -o demo\n"
              "  cmake -B build && cmake --build build",
          .flags = {},
          .run = env};
}

}  // namespace shmsim::launcher
