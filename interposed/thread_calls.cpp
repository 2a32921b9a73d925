// Stands between the program and the C library's threads and locks. Unless the process is being
// checked, each call costs one test more.
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>

#include <atomic>

#include "interposed/watched_wait.h"
#include "observers/checker/thread_order.h"

// The bounds of this library's code, from the linker.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

namespace shmsim::checker {
namespace {

// Finding the next definition must take no lock, so it is not kept in a guarded static.
void* next_definition(std::atomic<void*>& found, const char* name) {
  if (found.load(std::memory_order_relaxed) == nullptr) {
    found = dlsym(RTLD_NEXT, name);
  }
  return found.load(std::memory_order_relaxed);
}

thread_local bool t_noting = false;  // The program's allocator may take locks of its own.

// shmsim's own locks would order all threads that call it.
template <typename Note>
void note(const void* caller, Note with_order) {
  ThreadOrder* order = ThreadOrder::active();
  if (order != nullptr && (caller < __ehdr_start || caller >= _etext) && !t_noting) {
    t_noting = true;
    with_order(*order);
    t_noting = false;
  }
}

void release(const void* caller, const void* object) {
  note(caller, [&](ThreadOrder& order) { order.release(object); });
}

void acquire(const void* caller, const void* object) {
  note(caller, [&](ThreadOrder& order) { order.acquire(object); });
}

// The forms with a deadline are defined with the clocks.
[[maybe_unused]] const bool kWatchesTimedWaits = [] {
  WatchedWait::on_begin = release;
  WatchedWait::on_end = acquire;
  return true;
}();

}  // namespace
}  // namespace shmsim::checker

#define SHMSIM_CALLER __builtin_return_address(0)
#define SHMSIM_NEXT(function)                                  \
  reinterpret_cast<decltype(&function)>([] {                   \
    static std::atomic<void*> found = nullptr;                 \
    return shmsim::checker::next_definition(found, #function); \
  }())

#define SHMSIM_ACQUIRES(function, object, ...)                                \
  const int error = SHMSIM_NEXT(function)(object __VA_OPT__(, ) __VA_ARGS__); \
  if (error == 0) {                                                           \
    shmsim::checker::acquire(SHMSIM_CALLER, object);                          \
  }                                                                           \
  return error

#define SHMSIM_RELEASES(function, object)          \
  shmsim::checker::release(SHMSIM_CALLER, object); \
  return SHMSIM_NEXT(function)(object)

#define SHMSIM_WAITS(function, object, ...)              \
  shmsim::checker::release(SHMSIM_CALLER, object);       \
  const int result = SHMSIM_NEXT(function)(__VA_ARGS__); \
  shmsim::checker::acquire(SHMSIM_CALLER, object);       \
  return result

extern "C" {

int pthread_create(pthread_t* child, const pthread_attr_t* attributes, void* (*routine)(void*),
                   void* argument) noexcept {
  const auto start = [&] {
    return SHMSIM_NEXT(pthread_create)(child, attributes, routine, argument);
  };
  int error = -1;
  shmsim::checker::note(SHMSIM_CALLER, [&](auto& order) { error = order.create(child, start); });
  return error < 0 ? start() : error;
}

int pthread_join(pthread_t child, void** result) {
  const auto wait = [&] { return SHMSIM_NEXT(pthread_join)(child, result); };
  int error = -1;
  shmsim::checker::note(SHMSIM_CALLER, [&](auto& order) { error = order.join(child, wait); });
  return error < 0 ? wait() : error;
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  SHMSIM_ACQUIRES(pthread_mutex_lock, mutex);
}
int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  SHMSIM_ACQUIRES(pthread_mutex_trylock, mutex);
}
int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  SHMSIM_RELEASES(pthread_mutex_unlock, mutex);
}

int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_ACQUIRES(pthread_rwlock_rdlock, lock);
}
int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_ACQUIRES(pthread_rwlock_tryrdlock, lock);
}
int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_ACQUIRES(pthread_rwlock_wrlock, lock);
}
int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_ACQUIRES(pthread_rwlock_trywrlock, lock);
}
int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_RELEASES(pthread_rwlock_unlock, lock);
}

int sem_wait(sem_t* semaphore) { SHMSIM_ACQUIRES(sem_wait, semaphore); }
int sem_trywait(sem_t* semaphore) noexcept { SHMSIM_ACQUIRES(sem_trywait, semaphore); }
int sem_post(sem_t* semaphore) noexcept { SHMSIM_RELEASES(sem_post, semaphore); }

int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  SHMSIM_WAITS(pthread_cond_wait, mutex, condition, mutex);
}
int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  SHMSIM_WAITS(pthread_barrier_wait, barrier, barrier);
}

}  // extern "C"
