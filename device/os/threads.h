// The threads of this process, as the system sees them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "device/base/function_ref.h"

namespace shmsim {

enum class ThreadId : int {};

ThreadId this_thread_id();
bool is_alive(ThreadId thread);  // In any process.
bool is_asleep(ThreadId thread);

// Whether there is a thread that is neither one of these, nor a library's.
bool has_threads_beside(std::set<ThreadId> known);

// Tells when threads sleep until another thread of this process wakes them: on a futex that no
// other process can reach, with no timeout. A pool's idle workers do.
class Dormancy {
 public:
  // Whether all threads have slept so since the last look, without having run. Left out are
  // `others`, libraries' threads, and those that `is_passive` accepts by their names.
  bool look(std::set<ThreadId> others, FunctionRef<bool(std::string_view name)> is_passive);

 private:
  std::optional<std::map<ThreadId, std::string>> switches_;
};

// Starts a detached library thread that takes none of the program's signals.
void start_library_thread(const char* name, std::function<void()> body);
// The same for one that the process can do without.
std::error_code try_start_library_thread(const char* name, std::function<void()> body);

// Threads that start while one lives belong to a library, and will not act for the program. Any
// other thread might, so its mere presence keeps a deadlock from being proved.
class LibraryThreads {
 public:
  LibraryThreads();
  LibraryThreads(const LibraryThreads&) = delete;
  LibraryThreads& operator=(const LibraryThreads&) = delete;
  ~LibraryThreads();

 private:
  std::vector<ThreadId> before_;
};

}  // namespace shmsim
