// The examples' way with errors: say which call failed, and stop.
#pragma once

#include <cstdio>
#include <cstdlib>

// ACL and SHMEM both return 0 for success.
#define REQUIRE_OK(call) require((call) == 0, #call)

inline void require(bool success, const char* what) {
  if (!success) {
    std::fprintf(stderr, "failed: %s\n", what);
    std::exit(EXIT_FAILURE);
  }
}
