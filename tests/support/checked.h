// System calls that a test cannot do without.
#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace shmsim::test {

// Throws, naming the action and what errno means, if the result is negative.
inline int checked(int result, const std::string& action) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), action);
  }
  return result;
}

}  // namespace shmsim::test
