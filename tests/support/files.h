// Files for tests, and where the project's own are.
#pragma once

#include <string>
#include <string_view>

namespace shmsim::test {

std::string source_path(std::string_view relative);  // In the repository.
std::string build_path(std::string_view relative);   // Such as "bin/shmsim-c++".

// Throws if the file cannot be read.
std::string read_file(const std::string& path);

// Removed, with all that it holds, when this is destroyed.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const;

  // Makes the file and any folders above it, and returns its path.
  std::string write(std::string_view name, std::string_view text) const;

 private:
  std::string path_;
};

}  // namespace shmsim::test
