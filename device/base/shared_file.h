// A file that several processes write, none of which need know of the others.
//
// They meet through two POSIX locks: one on byte 0, held while the file changes, and one on byte 1,
// shared by all living writers. The locks belong to the process: a forked child has none, and a
// dead process drops them.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace shmsim {

class SharedFile {
 public:
  // The flags are those of open(). Throws std::runtime_error.
  SharedFile(const std::string& path, int flags);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  // Keeps the other writers out, for std::lock_guard.
  void lock() const;
  void unlock() const;

  void become_writer() const;
  bool other_writers_live() const;

  struct stat status() const;
  std::string read(std::uint64_t bytes, std::uint64_t offset = 0) const;  // Or all that there are.
  // These set errno if they fail.
  bool write(std::string_view bytes, std::uint64_t offset) const;
  bool cut_at(std::uint64_t size) const;

 private:
  int descriptor_;
};

}  // namespace shmsim
