#include "bootstrap/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace shmsim::bootstrap {
namespace {

const char* hint_at_limit(int error) {
  switch (error) {
    case EMFILE:
    case ETOOMANYREFS:
      return " (see 'ulimit -n')";
    case EFBIG:
      return " (see 'ulimit -f')";
    case EAGAIN:
      return " (see 'ulimit -u' and 'ulimit -v')";
    default:
      return "";
  }
}

}  // namespace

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
  throw Error(Cause::out_of_resources,
              fmt::format("cannot {}: {}{}", action, std::strerror(number), hint_at_limit(number)));
}

}  // namespace shmsim::bootstrap
