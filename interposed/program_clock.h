// The host's clocks as the program sees them under --clock simulated.
//
// The library defines the C and C++ clock functions itself, and answers by who calls. The program,
// which is the executable and any library that links shmsim, gets its thread's simulated time.
// shmsim, MPI and every other library get the real thing, so their timeouts work as ever.
#pragma once

#include <chrono>
#include <ctime>

namespace shmsim {

// `caller` is a return address.
bool reads_simulated_time(const void* caller);

// All clocks count from the start of the job. Each reading is later than the one before, so a loop
// that waits for the clock ends.
std::chrono::nanoseconds read_program_clock();

// Time that the calling thread has really spent asleep shows on its clock, but does not delay its
// device: the number of sleeps in a polling loop depends on the host.
void let_pass(std::chrono::nanoseconds duration);

inline std::chrono::nanoseconds duration_of(const timespec& time) {
  constexpr time_t kLongest = 4'000'000'000;  // Two of these still fit.
  return std::chrono::seconds(time.tv_sec < kLongest ? time.tv_sec : kLongest) +
         std::chrono::nanoseconds(time.tv_nsec);
}

inline timespec timespec_of(std::chrono::nanoseconds duration) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(duration);
  return {seconds.count(), (duration - seconds).count()};
}

int read_real_clock(clockid_t clock, timespec* now);  // As clock_gettime.
timespec real_time(clockid_t clock);

}  // namespace shmsim

// It must stand in the function that the program calls.
#define SHMSIM_CALLER_IS_SIMULATED ::shmsim::reads_simulated_time(__builtin_return_address(0))
