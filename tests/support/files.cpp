#include "tests/support/files.h"

#include <fmt/core.h>

#include <algorithm>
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

std::string marked_line(std::string_view relative, std::string_view mark) {
  const std::string text = read_file(source_path(relative));
  const std::size_t at = text.find(fmt::format("// {}\n", mark));
  if (at == text.npos) {
    throw std::invalid_argument(fmt::format("no line of {} is marked {}", relative, mark));
  }
  return fmt::format("{}:{}:", relative.substr(relative.rfind('/') + 1),
                     1 + std::count(text.data(), text.data() + at, '\n'));
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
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
