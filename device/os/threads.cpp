#include "device/os/threads.h"

#include <dirent.h>
#include <fmt/core.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "device/base/units.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

constexpr const char* kTasks = "/proc/self/task";

struct Registry {
  std::mutex mutex;
  std::set<ThreadId> threads;
};

// Never destroyed. A forked child gets a new one, as the lock may be held at the fork.
Registry*& registry() {
  static Registry* current = [] {
    ::pthread_atfork(nullptr, nullptr, [] { registry() = new Registry; });
    return new Registry;
  }();
  return current;
}

std::vector<ThreadId> list_threads() {
  std::vector<ThreadId> threads;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(kTasks), &::closedir);
  while (const dirent* entry = folder ? ::readdir(folder.get()) : nullptr) {
    if (const int id = std::atoi(entry->d_name); id > 0) {
      threads.push_back(ThreadId{id});
    }
  }
  std::ranges::sort(threads);
  return threads;
}

void add_library_threads(const std::vector<ThreadId>& threads) {
  const std::lock_guard lock(registry()->mutex);
  // Else the set would grow with every init, and a thread of the program could get a number in it.
  std::erase_if(registry()->threads, std::not_fn(is_alive));
  registry()->threads.insert(threads.begin(), threads.end());
}

std::ifstream file_of(ThreadId thread, const char* name) {
  return std::ifstream(fmt::format("{}/{}/{}", kTasks, raw(thread), name));
}

std::string first_line_of(ThreadId thread, const char* name) {
  std::string line;
  std::getline(file_of(thread, name), line);
  return line;
}

bool is_in_private_mapping(std::uint64_t address) {
  std::ifstream maps("/proc/self/maps");
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  char dash = 0;
  std::string rights;
  for (std::string rest; maps >> std::hex >> begin >> dash >> end >> rights;
       std::getline(maps, rest)) {
    if (begin <= address && address < end) {
      return rights.ends_with('p');
    }
  }
  return false;
}

bool waits_to_be_woken(ThreadId thread) {
  long call = 0;
  std::uint64_t address = 0;
  std::uint64_t operation = 0;
  std::uint64_t value = 0;
  std::uint64_t timeout = 0;
  const bool is_blocked = static_cast<bool>(file_of(thread, "syscall") >> call >> std::hex >>
                                            address >> operation >> value >> timeout);
  const std::uint64_t command =
      operation & ~std::uint64_t{FUTEX_CLOCK_REALTIME | FUTEX_PRIVATE_FLAG};
  // std::future and pthread_join leave the flag out, though no other process can reach their words.
  return is_blocked && call == SYS_futex && timeout == 0 &&
         (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) &&
         ((operation & FUTEX_PRIVATE_FLAG) != 0 || is_in_private_mapping(address));
}

std::string context_switches_of(ThreadId thread) {
  std::ifstream status = file_of(thread, "status");
  std::string counts;
  for (std::string line; std::getline(status, line);) {
    counts += line.find("ctxt_switches") != std::string::npos ? line : "";
  }
  return counts;
}

}  // namespace

ThreadId this_thread_id() { return static_cast<ThreadId>(::syscall(SYS_gettid)); }

bool is_alive(ThreadId thread) { return ::sched_getscheduler(raw(thread)) >= 0 || errno != ESRCH; }

bool is_asleep(ThreadId thread) {
  const std::string status = first_line_of(thread, "stat");
  const std::size_t name_end = status.rfind(')');
  return name_end != std::string::npos && status.compare(name_end, 3, ") S") == 0;
}

// Counting is far cheaper than listing. A thread that ends meanwhile only makes it answer yes.
bool has_threads_beside(std::set<ThreadId> known) {
  struct stat folder{};
  ::stat(kTasks, &folder);
  const std::lock_guard lock(registry()->mutex);
  known.insert(registry()->threads.begin(), registry()->threads.end());
  return std::cmp_greater(folder.st_nlink, std::ranges::count_if(known, is_alive) + 2);
}

// One look would not do: a thread may wake one that has been looked at, and then sleep itself.
bool Dormancy::look(std::set<ThreadId> others, FunctionRef<bool(std::string_view)> is_passive) {
  {
    const std::lock_guard lock(registry()->mutex);
    others.insert(registry()->threads.begin(), registry()->threads.end());
  }
  const auto before = std::exchange(switches_, std::nullopt);
  std::map<ThreadId, std::string> now;
  for (const ThreadId thread : list_threads()) {
    if (others.contains(thread) || is_passive(first_line_of(thread, "comm"))) {
      continue;
    }
    if (!waits_to_be_woken(thread)) {
      return false;
    }
    now[thread] = context_switches_of(thread);
  }
  switches_ = std::move(now);
  return switches_ == before;
}

std::error_code try_start_library_thread(const char* name, std::function<void()> body) {
  sigset_t blocked;
  sigset_t before;
  ::sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) {
    ::sigdelset(&blocked, fault);
  }
  ::pthread_sigmask(SIG_SETMASK, &blocked, &before);
  std::error_code failure;
  try {
    std::thread([name, body = std::move(body)] {
      ::pthread_setname_np(::pthread_self(), name);
      add_library_threads({this_thread_id()});
      body();
    }).detach();
  } catch (const std::system_error& error) {
    failure = error.code();
  }
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return failure;
}

void start_library_thread(const char* name, std::function<void()> body) {
  if (const std::error_code error = try_start_library_thread(name, std::move(body))) {
    give_up(ExitStatus::cannot_run,
            fmt::format("cannot start a thread: {} (see 'ulimit -u' and 'ulimit -v')",
                        error.message()));
  }
}

LibraryThreads::LibraryThreads() : before_(list_threads()) {}

LibraryThreads::~LibraryThreads() {
  std::vector<ThreadId> started = list_threads();
  std::erase_if(started, [&](ThreadId id) { return std::ranges::binary_search(before_, id); });
  add_library_threads(started);
}

}  // namespace shmsim
