#include "device/base/file_identity.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace shmsim {
namespace {

constexpr int kMostLinks = 40;  // As in Linux.

bool same_inode(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

}  // namespace

std::filesystem::path target_of(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::absolute(path, error);
  // weakly_canonical stops at a link whose file does not exist.
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(target, error); ++links) {
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  }
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(target, error);
  return error ? target : canonical;
}

bool same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  struct stat first{};
  struct stat second{};
  if (::stat(one.c_str(), &first) == 0 && ::stat(other.c_str(), &second) == 0) {
    return same_inode(first, second);
  }
  return !one.empty() && !other.empty() && target_of(one) == target_of(other);
}

std::optional<int> standard_stream_at(const std::filesystem::path& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0 || S_ISCHR(file.st_mode)) {
    return std::nullopt;
  }
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (struct stat stream{}; ::fstat(descriptor, &stream) == 0 && same_inode(file, stream)) {
      return descriptor;
    }
  }
  return std::nullopt;
}

bool is_stream(const std::filesystem::path& path) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(path, absent);
  return is_fifo(status) || is_character_file(status) || standard_stream_at(path);
}

void require_writable_file(const std::filesystem::path& path) {
  struct stat status{};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    throw std::runtime_error("it is not a regular file");
  }
  if ((!exists && errno != ENOENT) ||
      ::access((exists ? path : target_of(path).parent_path()).c_str(), W_OK) != 0) {
    throw std::runtime_error(std::strerror(errno));
  }
}

}  // namespace shmsim
