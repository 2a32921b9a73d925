#include "observers/trace/trace_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "device/base/units.h"
#include "device/os/process.h"

namespace shmsim::trace {
namespace {

// These locks belong to the process: a forked child has none, and a dead process drops them.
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
  while (fcntl(descriptor, F_SETLKW, &lock) != 0 && errno == EINTR) {
  }
}

bool other_writers_live(int descriptor) {
  struct flock lock = lock_on(LockedByte::living, F_WRLCK);
  return fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

class Changing {
 public:
  explicit Changing(int descriptor) : descriptor_(descriptor) {
    set_lock(descriptor_, LockedByte::changing, F_WRLCK);
  }
  ~Changing() { set_lock(descriptor_, LockedByte::changing, F_UNLCK); }

 private:
  int descriptor_;
};

bool write_at(int descriptor, std::string_view bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t written =
        pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) {
      return false;
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::uint64_t>(written);
  }
  return true;
}

template <typename Record>
bool write_record(int descriptor, const Record& record, std::uint64_t offset = 0) {
  return write_at(descriptor, {reinterpret_cast<const char*>(&record), sizeof record}, offset);
}

bool read_header(int descriptor, Header& header) {
  return pread(descriptor, &header, sizeof header, 0) == sizeof header && header.magic == kMagic;
}

}  // namespace

TraceFile::TraceFile(std::string path, std::string_view run_name, std::uint64_t limit_bytes)
    : path_(std::move(path)),
      limit_bytes_(limit_bytes),
      file_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  try {
    if (!file_) {
      throw std::runtime_error(std::strerror(errno));
    }
    join(run_name.empty() ? 0 : std::hash<std::string_view>{}(run_name) | 1);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot record to '{}': {}", path_, error.what()));
  }
}

void TraceFile::join(std::uint64_t run) {
  const Changing changing(file_.get());
  struct stat status{};
  if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw std::runtime_error("it is not a regular file");
  }
  Header header;
  if (status.st_size != 0 && !read_header(file_.get(), header)) {
    throw std::runtime_error("it holds something other than a trace, which would be lost");
  }
  const bool in_use = other_writers_live(file_.get());
  if (in_use && header.run != run) {
    throw std::runtime_error("another run is recording to it");
  }
  if (!in_use && (run == 0 || header.run != run)) {
    header = {.run = run};
  }
  process_ = header.processes++;
  if (!write_record(file_.get(), header) ||
      ftruncate(file_.get(), static_cast<off_t>(header.end)) != 0) {
    const int error = errno;
    if (status.st_size == 0) {
      unlink(path_.c_str());
    }
    throw std::runtime_error(std::strerror(error));
  }
  set_lock(file_.get(), LockedByte::living, F_RDLCK);
}

bool TraceFile::append(std::string_view chunk) {
  const FrameHead head{static_cast<std::uint32_t>(chunk.size()), checksum_of(chunk)};
  const Changing changing(file_.get());
  Header header;
  if (!read_header(file_.get(), header) || header.stop != Stop::not_stopped) {
    return false;
  }
  const std::uint64_t end = header.end + sizeof head + chunk.size();
  if (end > limit_bytes_) {
    return stop(header, Stop::size_limit,
                fmt::format("it has reached its limit of {} MiB, which --trace-limit sets",
                            limit_bytes_ / kMiB));
  }
  if (!write_record(file_.get(), head, header.end) ||
      !write_at(file_.get(), chunk, header.end + sizeof head)) {
    return stop(header, Stop::write_failed, std::strerror(errno));
  }
  header.end = end;
  return write_record(file_.get(), header);
}

bool TraceFile::stop(Header header, Stop reason, std::string_view why) {
  print_error(
      fmt::format("shmsim: recording to '{}' stops here, and the run goes on: {}\n", path_, why));
  header.stop = reason;
  write_record(file_.get(), header);
  return false;
}

}  // namespace shmsim::trace
