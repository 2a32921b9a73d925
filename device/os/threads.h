// The threads of this process, as the system sees them.
#pragma once

#include <functional>
#include <set>
#include <vector>

namespace shmsim {

enum class ThreadId : int {};

ThreadId this_thread_id();
bool is_alive(ThreadId thread);  // In any process.
bool is_asleep(ThreadId thread);

// Whether there is a thread that is neither one of these, nor a library's.
bool has_threads_beside(std::set<ThreadId> known);

// Starts a detached library thread that takes none of the program's signals.
void start_library_thread(const char* name, std::function<void()> body);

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
