// What glibc has functions for only after 2.28.
#pragma once

#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>

namespace shmsim::test {

inline pid_t thread_id() { return static_cast<pid_t>(::syscall(SYS_gettid)); }

// Each count wraps at 4 GiB.
struct HeapUse {
  std::size_t in_arenas;
  std::size_t mapped;
};

inline HeapUse heap_use() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const struct mallinfo heap = ::mallinfo();
#pragma GCC diagnostic pop
  return {static_cast<unsigned>(heap.uordblks), static_cast<unsigned>(heap.hblkhd)};
}

}  // namespace shmsim::test
