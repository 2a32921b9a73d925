// Tests whose body is kernel code. CHECK notes a value beside the one expected, and the host then
// compares them.
#pragma once

#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {

struct Check {
  int line;
  double found;
  double expected;
};

// Where the next check goes, and 1 KiB of zeros in GM.
struct Checks {
  __gm__ Check* next;
  __gm__ uint8_t* gm;
};

template <typename Body>
__global__ __vector__ void run_checks(Checks checks) {
  Body::start(checks);
}

template <typename Body>
void launch_checks(Checks checks) {
  run_checks<Body><<<1, 0, nullptr>>>(checks);
}

inline void expect_checks(const char* file, void (*launch)(Checks)) {
  DeviceArray<Check> notes(256);
  DeviceArray<uint8_t> gm(1024);
  launch({notes.data(), gm.data()});
  const std::vector<Check> checks = notes.read();
  EXPECT_NE(checks.front().line, 0) << "the kernel checked nothing";
  for (const auto& [line, found, expected] : checks) {
    if (found != expected && (found == found || expected == expected)) {
      ADD_FAILURE_AT(file, line) << "found " << found << " instead of " << expected;
    }
  }
}

}  // namespace shmsim::test

#define CHECK(found, expected) \
  *checks.next++ = {__LINE__, static_cast<double>(found), static_cast<double>(expected)}

#define CHECKING_TEST(suite, name, ...)                               \
  struct name {                                                       \
    __aicore__ static void run(Checks checks);                        \
    __aicore__ static void start(Checks checks) { __VA_ARGS__; }      \
  };                                                                  \
  TEST(suite, name) { expect_checks(__FILE__, launch_checks<name>); } \
  __aicore__ void name::run(Checks checks)

// The body runs on the scalar unit, or as the one thread of a SIMT function.
#define SCALAR_TEST(suite, name) CHECKING_TEST(suite, name, run(checks))
#define LONE_THREAD_TEST(suite, name) \
  CHECKING_TEST(suite, name, asc_vf_call<run>(dim3(1), checks), drain())
