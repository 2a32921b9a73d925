#include "device/os/leftovers.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace shmsim {
namespace {

// A file with at least so many bytes of leftovers, or -1 if the process's limits allow none.
int file_of_leftovers(std::uint64_t bytes) {
  static const int kFile = ::memfd_create("shmsim-leftovers", MFD_CLOEXEC);
  static std::uint64_t written = 0;
  std::array<std::byte, 4096> page;
  fill_with_leftovers(page);
  rlimit limit{};
  ::getrlimit(RLIMIT_FSIZE, &limit);
  for (; written < bytes; written += page.size()) {
    if (written + page.size() > limit.rlim_cur ||
        ::pwrite(kFile, page.data(), page.size(), static_cast<off_t>(written)) !=
            std::ssize(page)) {
      return -1;
    }
  }
  return kFile;
}

}  // namespace

void fill_with_leftovers(std::span<std::byte> bytes) {
  const std::size_t whole = bytes.size() - bytes.size() % sizeof kLeftovers;
  for (std::size_t at = 0; at < whole; at += sizeof kLeftovers) {
    std::memcpy(&bytes[at], &kLeftovers, sizeof kLeftovers);
  }
  std::ranges::fill(bytes.subspan(whole), static_cast<std::byte>(kLeftovers & 0xFF));
}

SparseMemory map_leftovers(const char* what, std::uint64_t bytes) {
  if (const int file = file_of_leftovers(bytes); file >= 0) {
    return SparseMemory::copy_of_file(what, bytes, file);
  }
  SparseMemory memory = SparseMemory::anonymous(what, bytes);
  fill_with_leftovers({memory.data(), memory.bytes()});
  return memory;
}

}  // namespace shmsim
