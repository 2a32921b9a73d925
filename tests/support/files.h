// Files for tests, and where the project's own are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shmsim::test {

std::string source_path(std::string_view relative);  // In the repository.
std::string build_path(std::string_view relative);   // Such as "bin/shmsim-c++".

// Throws if the file cannot be read.
std::string read_file(const std::string& path);

// "name.cpp:12:", for the line of a file in the repository that ends in "// mark". Throws if none
// does.
std::string marked_line(std::string_view relative, std::string_view mark);

// The names in a folder, sorted. None if there is no such folder.
std::vector<std::string> names_in(const std::string& folder);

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
