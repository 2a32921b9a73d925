#include "tests/support/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

namespace shmsim::test {

std::string source_path(std::string_view relative) {
  return std::string(SHMSIM_SOURCE_DIR "/").append(relative);
}

std::string build_path(std::string_view relative) {
  return std::string(SHMSIM_BINARY_DIR "/").append(relative);
}

std::string read_file(const std::string& path) {
  std::ifstream file(path);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  return {std::istreambuf_iterator<char>(file), {}};
}

TemporaryDirectory::TemporaryDirectory()
    : path_(std::filesystem::temp_directory_path() / "shmsim-test-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), path_);
  }
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryDirectory::operator/(std::string_view name) const {
  return (path_ + '/').append(name);
}

std::string TemporaryDirectory::write(std::string_view name, std::string_view text) const {
  const std::filesystem::path path = *this / name;
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  return path;
}

}  // namespace shmsim::test
