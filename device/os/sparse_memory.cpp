#include "device/os/sparse_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "device/base/units.h"

namespace shmsim {

SparseMemory::SparseMemory(const char* what, void* at, std::uint64_t bytes, int protection,
                           int flags, int file, std::uint64_t offset)
    : bytes_(bytes) {
  flags |= MAP_NORESERVE | (at != nullptr ? MAP_FIXED_NOREPLACE : 0);
  void* mapped = ::mmap(at, bytes, protection, flags, file, static_cast<off_t>(offset));
  if (mapped == MAP_FAILED) {
    const int error = errno;
    throw std::system_error(
        error, std::generic_category(),
        fmt::format("cannot map {} MiB of address space for {}{}", ceil_div(bytes, kMiB), what,
                    error == ENOMEM ? " (see ulimit -v)" : ""));
  }
  data_ = static_cast<std::byte*>(mapped);
  ::madvise(data_, bytes, MADV_DONTDUMP);  // A core dump would walk every untouched page.
}

SparseMemory::~SparseMemory() {
  if (data_ != nullptr) {
    ::munmap(data_, bytes_);
  }
}

SparseMemory SparseMemory::anonymous(const char* what, std::uint64_t bytes, void* at) {
  return {what, at, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0};
}

SparseMemory SparseMemory::of_file(const char* what, std::uint64_t bytes, int file,
                                   std::uint64_t offset, void* at) {
  return {what, at, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset};
}

SparseMemory SparseMemory::copy_of_file(const char* what, std::uint64_t bytes, int file) {
  return {what, nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0};
}

SparseMemory SparseMemory::forbidden(const char* what, std::uint64_t bytes, void* at) {
  return {what, at, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0};
}

}  // namespace shmsim
