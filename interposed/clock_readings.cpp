// The functions that read a clock.
#include <dlfcn.h>
#include <sys/time.h>

#include "interposed/next_definition.h"
#include "interposed/program_clock.h"

using namespace shmsim;

namespace {

bool counts_elapsed_time(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
      return true;
    default:
      return false;
  }
}

std::chrono::nanoseconds read(bool simulated, clockid_t clock) {
  return simulated ? read_program_clock() : duration_of(real_time(clock));
}

}  // namespace

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  return time_point(read(SHMSIM_CALLER_IS_SIMULATED, CLOCK_MONOTONIC));
}

std::chrono::system_clock::time_point std::chrono::system_clock::now() noexcept {
  return time_point(read(SHMSIM_CALLER_IS_SIMULATED, CLOCK_REALTIME));
}

extern "C" {

int clock_gettime(clockid_t clock, timespec* now) noexcept {
  if (!counts_elapsed_time(clock) || !SHMSIM_CALLER_IS_SIMULATED) {
    return read_real_clock(clock, now);
  }
  *now = timespec_of(read_program_clock());
  return 0;
}

// Under another name, as glibc's declaration has changed the type of `zone`.
int time_of_day(timeval* now, void* zone) noexcept asm("gettimeofday");
int time_of_day(timeval* now, void* zone) noexcept {
  const int status = SHMSIM_NEXT_NAMED(time_of_day, "gettimeofday")(now, zone);
  if (SHMSIM_CALLER_IS_SIMULATED) {
    const timespec simulated = timespec_of(read_program_clock());
    TIMESPEC_TO_TIMEVAL(now, &simulated);
  }
  return status;
}

// Its signature is the same in every MPI, so this needs none to build.
double MPI_Wtime() {
  if (SHMSIM_CALLER_IS_SIMULATED) {
    return std::chrono::duration<double>(read_program_clock()).count();
  }
  static auto* const real = reinterpret_cast<double (*)()>(::dlsym(RTLD_DEFAULT, "PMPI_Wtime"));
  return real ? real() : std::chrono::duration<double>(read(false, CLOCK_MONOTONIC)).count();
}

}  // extern "C"
