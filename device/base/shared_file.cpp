#include "device/base/shared_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "device/base/units.h"

namespace shmsim {
namespace {

enum class LockedByte : off_t { changing, living };

struct flock lock_on(LockedByte byte, short type) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_start = raw(byte);
  lock.l_len = 1;
  return lock;
}

void set_lock(int descriptor, LockedByte byte, short type) {
  struct flock lock = lock_on(byte, type);
  while (::fcntl(descriptor, F_SETLKW, &lock) != 0 && errno == EINTR) {
  }
}

}  // namespace

SharedFile::SharedFile(const std::string& path, int flags)
    : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    throw std::runtime_error(std::strerror(errno));
  }
}

SharedFile::~SharedFile() { ::close(descriptor_); }

void SharedFile::lock() const { set_lock(descriptor_, LockedByte::changing, F_WRLCK); }

void SharedFile::unlock() const { set_lock(descriptor_, LockedByte::changing, F_UNLCK); }

void SharedFile::become_writer() const { set_lock(descriptor_, LockedByte::living, F_RDLCK); }

bool SharedFile::other_writers_live() const {
  struct flock lock = lock_on(LockedByte::living, F_WRLCK);
  return ::fcntl(descriptor_, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

struct stat SharedFile::status() const {
  struct stat status{};
  ::fstat(descriptor_, &status);
  return status;
}

std::string SharedFile::read(std::uint64_t bytes, std::uint64_t offset) const {
  std::string contents(bytes, '\0');
  const ssize_t got = ::pread(descriptor_, contents.data(), bytes, static_cast<off_t>(offset));
  contents.resize(got > 0 ? static_cast<std::size_t>(got) : 0);
  return contents;
}

bool SharedFile::write(std::string_view bytes, std::uint64_t offset) const {
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) {
      return false;
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::uint64_t>(written);
  }
  return true;
}

bool SharedFile::cut_at(std::uint64_t size) const {
  return ::ftruncate(descriptor_, static_cast<off_t>(size)) == 0;
}

}  // namespace shmsim
