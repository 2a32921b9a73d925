// The threads of this process, as the system sees them.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace shmsim {

enum class ThreadId : int {};

ThreadId this_thread_id();
std::vector<ThreadId> list_threads();  // Sorted.
std::size_t count_threads();           // Much cheaper.
bool is_asleep(ThreadId thread);

// Library threads never act for the program.
void add_library_threads(const std::vector<ThreadId>& threads);
bool is_library_thread(ThreadId thread);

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
