#include "bootstrap/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace shmsim::bootstrap {

int Error::status_code() const {
  constexpr int kInvalidParam = -1;
  constexpr int kSmemError = -3;
  constexpr int kInnerError = -4;
  switch (cause_) {
    case Cause::bad_address:
    case Cause::mpi_disagrees:
      return kInvalidParam;
    case Cause::missing_pe:
    case Cause::control_timeout:
      return kSmemError;
    default:
      return kInnerError;
  }
}

void throw_system_error(const char* action) {
  const int number = errno;
  const char* hint = number == EMFILE || number == ETOOMANYREFS ? " (see 'ulimit -n')" : "";
  throw Error(Cause::out_of_resources,
              fmt::format("cannot {}: {}{}", action, std::strerror(number), hint));
}

}  // namespace shmsim::bootstrap
