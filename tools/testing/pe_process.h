// One PE of a test, as a forked child, and what it leaves for the test's own process to judge.
#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bootstrap/descriptor.h"
#include "device/base/site.h"
#include "tools/testing/crash_site.h"

namespace shmsim::testing {

// Thrown in a PE, it fails the test at this place.
struct FailureAt : std::runtime_error {
  FailureAt(Site site, const std::string& what) : std::runtime_error(what), site(site) {}

  Site site;
};

struct PeOutcome {
  int wait_status = 0;
  bool reached_the_end = false;
  bool stopped_for_another = false;  // It was killed here, or stopped because another PE had.
  std::vector<::testing::TestPartResult> results;
  std::string error_output;
  SourceLocation crash;  // In host code, if a fault or abort() has ended it.
};

class PeProcess {
 public:
  // The child records its GoogleTest results instead of reporting them, and ends at a fatal one.
  explicit PeProcess(const std::function<void()>& body);
  PeProcess(const PeProcess&) = delete;
  ~PeProcess();

  int handle() const { return handle_.get(); }  // Hangs up as the child ends.

  // Kills the child if it still runs.
  PeOutcome finish();

 private:
  bootstrap::Descriptor results_;
  bootstrap::Descriptor error_output_;
  bootstrap::Descriptor crash_stack_;
  bootstrap::Descriptor news_;
  bootstrap::Descriptor handle_;
  pid_t process_ = 0;
};

}  // namespace shmsim::testing
