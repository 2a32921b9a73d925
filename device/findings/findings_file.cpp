#include "device/findings/findings_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "device/os/process.h"
#include "device/settings/settings.h"

namespace shmsim {

void append_to_findings_file(const std::string& line) {
  const std::string& path = settings().findings;
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0 || ::write(file, line.data(), line.size()) != static_cast<ssize_t>(line.size())) {
    print_error(
        fmt::format("shmsim: cannot write findings to {}: {}\n", path, std::strerror(errno)));
  }
  if (file >= 0) {
    ::close(file);
  }
}

}  // namespace shmsim
