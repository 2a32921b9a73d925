// Two threads write one word of GM, the second after a join. In the scenario "race", the first
// leaves its write on a stream.
#include <chrono>
#include <cstdio>
#include <string_view>
#include <thread>

#include "acl/acl.h"

extern "C" __attribute__((visibility("default"))) int program_main(const char* scenario) {
  void* word = nullptr;
  int failures = aclrtSetDevice(0) != 0;
  failures += aclrtMalloc(&word, 4, ACL_MEM_MALLOC_HUGE_FIRST) != 0;
  std::thread([&] {
    failures += aclrtSetDevice(0) != 0;
    failures += aclrtMemsetAsync(word, 4, 1, 4, nullptr) != 0;
    failures += std::string_view(scenario) != "race" && aclrtSynchronizeStream(nullptr) != 0;
  }).join();
  failures += aclrtMemset(word, 4, 2, 4) != 0;
  failures += aclrtSynchronizeDevice() != 0;

  // Simulated clocks start with the job.
  const bool is_real = std::chrono::system_clock::now().time_since_epoch() > std::chrono::years(1);
  std::puts(is_real ? "real clock" : "simulated clock");
  return failures;
}
