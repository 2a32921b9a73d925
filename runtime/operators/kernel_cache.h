// Runs shmsim-c++ for the variants of kernels, and keeps the results in a folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace shmsim::operators {

// Both throw std::runtime_error, with what the compiler has said.

// A shared library. It is built again if a file that it was built from has changed, by one of the
// processes that ask for it at once.
std::filesystem::path compiled_kernel(const std::filesystem::path& cache, const std::string& name,
                                      const std::vector<std::string>& flags,
                                      const std::string& source);

void check_kernel(const std::filesystem::path& cache, const std::vector<std::string>& flags,
                  const std::string& source);

}  // namespace shmsim::operators
