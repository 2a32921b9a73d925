// Stands before an operator's kernel file, which is compiled once for each variant.
#pragma once

// Programs count on the vendor's build to bring these along.
#include <algorithm>
#include <cmath>

#include "kernel_tiling/kernel_tiling.h"

namespace shmsim::operators {

// The vendor builds a kernel for the keys that its text tests. Each test leaves a mark, by which
// the end of the file can tell whether one of them has matched.
template <bool matches>
struct KeyMark {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-inline"
  friend constexpr auto is_left(KeyMark);
#pragma clang diagnostic pop
};
template <bool matches>
struct KeyTest {
  friend constexpr auto is_left(KeyMark<matches>) { return true; }
  static constexpr bool kMatches = matches;
};
template <bool matches, typename = decltype(is_left(KeyMark<matches>()))>
constexpr bool was_tested(int) {
  return true;
}
template <bool>
constexpr bool was_tested(...) {
  return false;
}

template <typename... Parameters>
void call_with_nothing(void (*kernel)(Parameters...)) {
  kernel(Parameters()...);
}

}  // namespace shmsim::operators

#define TILING_KEY_IS(key) (::shmsim::operators::KeyTest < TILING_KEY_VAR == (key) > ::kMatches)

#define SHMSIM_REQUIRE_TESTED_KEY                                                         \
  static_assert(                                                                          \
      shmsim::operators::was_tested<true>(0) || !shmsim::operators::was_tested<false>(0), \
      "the kernel tests other tiling keys");

#define SHMSIM_OPERATOR_VARIANT(...)                                             \
  extern "C" __attribute__((visibility("default"))) void shmsim_call_variant() { \
    shmsim::operators::call_with_nothing(&__VA_ARGS__);                          \
  }
