#include "bootstrap/memory_file.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cerrno>

#include "bootstrap/error.h"

namespace shmsim::bootstrap {

Descriptor create_memory_file(const char* label, std::uint64_t bytes) {
  constexpr const char* kAction = "create the memory that the PEs share";
  // The kernel would answer with SIGXFSZ.
  if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) {
    errno = EFBIG;
    throw_system_error(kAction);
  }
  Descriptor file(::memfd_create(label, MFD_CLOEXEC));
  if (!file || ::ftruncate(file.get(), static_cast<off_t>(bytes)) != 0) {
    throw_system_error(kAction);
  }
  return file;
}

}  // namespace shmsim::bootstrap
