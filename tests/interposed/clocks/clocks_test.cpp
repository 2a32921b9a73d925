// This file runs with SHMSIM_CLOCK=simulated, and once more without.
#include <gtest/gtest.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "acl/acl.h"
#include "device/settings/settings.h"

extern "C" double MPI_Wtime();

namespace shmsim {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using std::chrono::system_clock;

double seconds_of(const timespec& time) { return time.tv_sec + time.tv_nsec / 1e9; }

double real_seconds() {
  timespec now{};
  ::syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return seconds_of(now);
}

template <typename Clock>
double seconds_on() {
  return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

template <clockid_t kClock>
double seconds_on() {
  timespec now{};
  ::clock_gettime(kClock, &now);
  return seconds_of(now);
}

double time_of_day() {
  timeval now{};
  ::gettimeofday(&now, nullptr);
  return now.tv_sec + now.tv_usec / 1e6;
}

const std::pair<const char*, double (*)()> kClocks[] = {
    {"steady_clock", seconds_on<steady_clock>},
    {"high_resolution_clock", seconds_on<std::chrono::high_resolution_clock>},
    {"CLOCK_MONOTONIC", seconds_on<CLOCK_MONOTONIC>},
    {"CLOCK_REALTIME", seconds_on<CLOCK_REALTIME>},
    {"gettimeofday", time_of_day},
    {"MPI_Wtime", MPI_Wtime},
};

TEST(HostClocks, ShowTheDevicesTimeOnlyWhenSimulated) {
  constexpr std::size_t kBytes = 1 << 30;
  aclrtStream stream = nullptr;
  void* block = nullptr;
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
  ASSERT_EQ(aclrtMalloc(&block, kBytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  for (const auto& [name, read] : kClocks) {
    const double real_start = real_seconds();
    const double start = read();
    ASSERT_EQ(aclrtCmoAsync(block, kBytes, ACL_RT_CMO_TYPE_PREFETCH, stream), ACL_SUCCESS);
    ASSERT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
    const double inner_start = real_seconds();
    while (real_seconds() < inner_start + 0.01) {
    }
    const double elapsed = read() - start;
    if (settings().simulated_clock) {
      EXPECT_NEAR(elapsed, kBytes / 285e9, 1e-4) << name;
    } else {
      EXPECT_GT(elapsed, 0.009) << name;
      EXPECT_LT(elapsed, real_seconds() - real_start + 1e-5) << name;
    }
  }
}

TEST(HostClocks, ALoopThatWaitsForTheClockEnds) {
  const auto end = steady_clock::now() + 1ms;
  int turns = 0;
  while (steady_clock::now() < end) {
    ASSERT_LT(++turns, 10'000'000);
  }
}

constexpr auto kWait = 10ms;

template <typename Clock>
void wait_for_condition() {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  EXPECT_FALSE(
      std::condition_variable().wait_until(lock, Clock::now() + kWait, [] { return false; }));
}

template <typename Clock>
void wait_for_future() {
  std::promise<void> promise;
  EXPECT_EQ(promise.get_future().wait_until(Clock::now() + kWait), std::future_status::timeout);
}

template <typename Clock>
void wait_for_mutex() {
  std::timed_mutex mutex;
  std::thread([&] { mutex.lock(); }).join();
  EXPECT_FALSE(mutex.try_lock_until(Clock::now() + kWait));
}

timespec deadline_on(clockid_t clock) {
  timespec end{};
  ::clock_gettime(clock, &end);
  end.tv_nsec += std::chrono::nanoseconds(kWait).count();
  return {end.tv_sec + end.tv_nsec / 1'000'000'000, end.tv_nsec % 1'000'000'000};
}

void wait_for_semaphore() {
  sem_t semaphore;
  ::sem_init(&semaphore, 0, 0);
  const timespec end = deadline_on(CLOCK_REALTIME);
  EXPECT_EQ(::sem_timedwait(&semaphore, &end), -1);
  EXPECT_EQ(errno, ETIMEDOUT);
}

void wait_for_monotonic_condition() {
  pthread_condattr_t attributes;
  ::pthread_condattr_init(&attributes);
  ::pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_t condition;
  ::pthread_cond_init(&condition, &attributes);
  std::mutex mutex;
  const std::lock_guard lock(mutex);
  const timespec end = deadline_on(CLOCK_MONOTONIC);
  EXPECT_EQ(::pthread_cond_timedwait(&condition, mutex.native_handle(), &end), ETIMEDOUT);
}

void sleep_to_deadline() {
  const timespec end = deadline_on(CLOCK_MONOTONIC);
  EXPECT_EQ(::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, nullptr), 0);
}

TEST(HostClocks, WaitsTakeRealTimeAndShowOnTheClock) {
  void (*const kWaits[])() = {
      wait_for_condition<steady_clock>,
      wait_for_condition<system_clock>,
      wait_for_monotonic_condition,
      wait_for_future<steady_clock>,
      wait_for_future<system_clock>,
      wait_for_mutex<steady_clock>,
      wait_for_mutex<system_clock>,
      wait_for_semaphore,
      sleep_to_deadline,
      [] { std::this_thread::sleep_until(system_clock::now() + kWait); },
      [] { ::usleep(std::chrono::microseconds(kWait).count()); },
  };
  for (const auto& wait : kWaits) {
    SCOPED_TRACE(&wait - kWaits);
    const double real_start = real_seconds();
    const auto start = steady_clock::now();
    wait();
    EXPECT_GT(real_seconds() - real_start, 0.0099);
    EXPECT_GE(steady_clock::now() - start, kWait);
  }
}

TEST(HostClocks, AWaitThatIsAnsweredDoesNotTimeOut) {
  auto answer = std::async(std::launch::async, [] { std::this_thread::sleep_for(kWait); });
  EXPECT_EQ(answer.wait_for(100s), std::future_status::ready);
}

}  // namespace
}  // namespace shmsim
