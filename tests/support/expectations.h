// GoogleTest's view of processes: how they ended, what they said, and what they left.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/isolation.h"
#include "tests/support/leftovers.h"
#include "tests/support/process.h"

// For a step of isolation.h.
#define SKIP_UNLESS_ALLOWED(...) \
  if (const auto refusal = ::shmsim::test::refusal_of(__VA_ARGS__)) GTEST_SKIP() << *refusal

namespace shmsim::test {

// Each process then takes ten times as long to start, and the largest tests are cut down.
#ifdef SHMSIM_ADDRESS_SANITIZER
inline constexpr bool kAddressSanitizer = true;
#else
inline constexpr bool kAddressSanitizer = false;
#endif

// Whether one line of standard error holds all the parts.
inline ::testing::AssertionResult says(const Result& result, const Words& parts) {
  for (const std::string& line : lines_of(result.err)) {
    if (std::ranges::all_of(parts, [&](const std::string& part) { return contains(line, part); })) {
      return ::testing::AssertionSuccess();
    }
  }
  return ::testing::AssertionFailure() << result;
}

inline void expect_end(const Result& result, int status, std::string_view message) {
  EXPECT_EQ(result.status, status) << result;
  EXPECT_TRUE(contains(result.err, message)) << "wanted: " << message << '\n' << result;
}

inline void expect_quiet_success(const Result& result) {
  EXPECT_TRUE(result.status == 0 && result.err.empty()) << result;
}

// The test fails if it leaves a process, a file or a descriptor.
class LeavesNothing : public ::testing::Test {
 protected:
  ~LeavesNothing() override { EXPECT_EQ(leftovers_.find(), Words{}); }

 private:
  const Leftovers leftovers_;
};

}  // namespace shmsim::test
