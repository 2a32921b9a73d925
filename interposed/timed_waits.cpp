// The functions that sleep, or wait until a deadline. They take as long as they would on the real
// clock; one that runs to its end moves the program's clock there, so that callers which look at
// the clock afterwards agree that the time is up.
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "interposed/next_definition.h"
#include "interposed/program_clock.h"
#include "interposed/thread_notes.h"

using namespace shmsim;
using std::chrono::nanoseconds;

namespace {

// time() stays real, and a deadline made from it lies decades beyond any simulated one.
bool is_simulated(const timespec* deadline) {
  constexpr time_t kYear2001 = 1'000'000'000;
  return deadline != nullptr && deadline->tv_sec < kYear2001;
}

// `wait` takes a deadline on the real `clock`, and returns an error number. The functions that let
// their caller choose the clock are newer than glibc 2.28.
template <typename Wait>
int wait_until(const timespec& deadline, clockid_t clock, Wait wait) {
  const nanoseconds left = std::max(duration_of(deadline) - read_program_clock(), nanoseconds{});
  const timespec real_deadline = timespec_of(duration_of(real_time(clock)) + left);
  const int error = wait(&real_deadline);
  if (error == ETIMEDOUT) {
    let_pass(left);
  }
  return error;
}

// No call tells which clock a condition was made with. glibc has kept it in this bit since 2.25.
clockid_t clock_of(const pthread_cond_t& condition) {
  const bool monotonic = (__atomic_load_n(&condition.__data.__wrefs, __ATOMIC_RELAXED) & 2) != 0;
  return monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

int wait_for_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec& end) {
  return wait_until(end, clock_of(*condition), [&](const timespec* until) {
    return SHMSIM_NEXT(pthread_cond_timedwait)(condition, mutex, until);
  });
}

int wait_for_mutex(pthread_mutex_t* mutex, const timespec& end) {
  return wait_until(end, CLOCK_REALTIME, [&](const timespec* until) {
    return SHMSIM_NEXT(pthread_mutex_timedlock)(mutex, until);
  });
}

int wait_for_semaphore(sem_t* semaphore, const timespec& end) {
  const int error = wait_until(end, CLOCK_REALTIME, [&](const timespec* until) {
    return SHMSIM_NEXT(sem_timedwait)(semaphore, until) == 0 ? 0 : errno;
  });
  return error == 0 ? 0 : -1;
}

template <typename Status>
Status slept(Status status, bool simulated, nanoseconds duration) {
  if (status == 0 && simulated) {
    let_pass(duration);
  }
  return status;
}

}  // namespace

extern "C" {

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* end) {
  SHMSIM_LETTING_GO_OF(mutex, is_simulated(end) && SHMSIM_CALLER_IS_SIMULATED
                                  ? wait_for_condition(condition, mutex, *end)
                                  : SHMSIM_NEXT(pthread_cond_timedwait)(condition, mutex, end));
}

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* end) {
  SHMSIM_LETTING_GO_OF(mutex,
                       is_simulated(end) && SHMSIM_CALLER_IS_SIMULATED
                           ? wait_for_condition(condition, mutex, *end)
                           : SHMSIM_NEXT(pthread_cond_clockwait)(condition, mutex, clock, end));
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* end) noexcept {
  SHMSIM_ACQUIRING(mutex, is_simulated(end) && SHMSIM_CALLER_IS_SIMULATED
                              ? wait_for_mutex(mutex, *end)
                              : SHMSIM_NEXT(pthread_mutex_timedlock)(mutex, end));
}

int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const timespec* end) noexcept {
  SHMSIM_ACQUIRING(mutex, is_simulated(end) && SHMSIM_CALLER_IS_SIMULATED
                              ? wait_for_mutex(mutex, *end)
                              : SHMSIM_NEXT(pthread_mutex_clocklock)(mutex, clock, end));
}

int sem_timedwait(sem_t* semaphore, const timespec* end) {
  SHMSIM_ACQUIRING(semaphore, is_simulated(end) && SHMSIM_CALLER_IS_SIMULATED
                                  ? wait_for_semaphore(semaphore, *end)
                                  : SHMSIM_NEXT(sem_timedwait)(semaphore, end));
}

int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* end) {
  SHMSIM_ACQUIRING(semaphore, is_simulated(end) && SHMSIM_CALLER_IS_SIMULATED
                                  ? wait_for_semaphore(semaphore, *end)
                                  : SHMSIM_NEXT(sem_clockwait)(semaphore, clock, end));
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* remaining) {
  if (!is_simulated(time) || !SHMSIM_CALLER_IS_SIMULATED) {
    return SHMSIM_NEXT(clock_nanosleep)(clock, flags, time, remaining);
  }
  const nanoseconds start = flags & TIMER_ABSTIME ? read_program_clock() : nanoseconds{};
  const nanoseconds duration = std::max(duration_of(*time) - start, nanoseconds{});
  const timespec length = timespec_of(duration);
  return slept(SHMSIM_NEXT(clock_nanosleep)(clock, 0, &length, remaining), true, duration);
}

int nanosleep(const timespec* length, timespec* remaining) {
  const nanoseconds duration = length ? duration_of(*length) : nanoseconds{};
  return slept(SHMSIM_NEXT(nanosleep)(length, remaining), SHMSIM_CALLER_IS_SIMULATED, duration);
}

int usleep(useconds_t length) {
  return slept(SHMSIM_NEXT(usleep)(length), SHMSIM_CALLER_IS_SIMULATED,
               std::chrono::microseconds(length));
}

unsigned sleep(unsigned length) {
  return slept(SHMSIM_NEXT(sleep)(length), SHMSIM_CALLER_IS_SIMULATED,
               std::chrono::seconds(length));
}

}  // extern "C"

// How libstdc++ waits for a future, on the steady clock and on the system's. False is a timeout.
#define SHMSIM_FUTURE_WAIT(name)             \
  "_ZNSt28__atomic_futex_unsigned_base" name \
  "EPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE"
#define SHMSIM_STEADY_FUTURE_WAIT SHMSIM_FUTURE_WAIT("26_M_futex_wait_until_steady")
#define SHMSIM_SYSTEM_FUTURE_WAIT SHMSIM_FUTURE_WAIT("19_M_futex_wait_until")

using FutureWait = bool(void* self, unsigned* word, unsigned value, bool timed, time_t seconds,
                        long fraction);
FutureWait steady_future_wait asm(SHMSIM_STEADY_FUTURE_WAIT);
FutureWait system_future_wait asm(SHMSIM_SYSTEM_FUTURE_WAIT);

namespace {

FutureWait* real_steady_future_wait() {
  return SHMSIM_NEXT_NAMED(steady_future_wait, SHMSIM_STEADY_FUTURE_WAIT);
}

bool wait_for_future(FutureWait* real, bool simulated, void* self, unsigned* word, unsigned value,
                     bool timed, const timespec& end) {
  if (!timed || !simulated || !is_simulated(&end)) {
    return real(self, word, value, timed, end.tv_sec, end.tv_nsec);
  }
  return wait_until(end, CLOCK_MONOTONIC, [&](const timespec* until) {
           return real_steady_future_wait()(self, word, value, true, until->tv_sec, until->tv_nsec)
                      ? 0
                      : ETIMEDOUT;
         }) == 0;
}

}  // namespace

bool steady_future_wait(void* self, unsigned* word, unsigned value, bool timed, time_t seconds,
                        long fraction) {
  return wait_for_future(real_steady_future_wait(), SHMSIM_CALLER_IS_SIMULATED, self, word, value,
                         timed, {seconds, fraction});
}

bool system_future_wait(void* self, unsigned* word, unsigned value, bool timed, time_t seconds,
                        long fraction) {
  FutureWait* real = SHMSIM_NEXT_NAMED(system_future_wait, SHMSIM_SYSTEM_FUTURE_WAIT);
  return wait_for_future(real, SHMSIM_CALLER_IS_SIMULATED, self, word, value, timed,
                         {seconds, fraction});
}
