// Stands between the program and the C library's threads and locks. The forms with a deadline are
// among the timed waits.
#include <pthread.h>
#include <semaphore.h>

#include "interposed/next_definition.h"
#include "interposed/thread_notes.h"

namespace {

[[gnu::constructor]] void tell_whether_thread_calls_are_seen() {
  shmsim::checker::ThreadOrder::calls_are_seen = !shmsim::is_c_library_loaded_before_shmsim();
}

// UCX, which is below most MPIs, hooks mmap and so takes its read-write locks inside malloc. A note
// would allocate, and wait for its own thread.
bool may_be_in_allocator(const void* caller) {
  if (shmsim::checker::ThreadOrder::active() == nullptr) {
    return false;
  }
  const std::string_view file = shmsim::module_at(caller).file;
  return file.starts_with("libucm.so") || file.starts_with("libucs.so");
}

}  // namespace

#define SHMSIM_ACQUIRES(function, object) SHMSIM_ACQUIRING(object, SHMSIM_NEXT(function)(object))
#define SHMSIM_RELEASES(function, object) SHMSIM_RELEASING(object, SHMSIM_NEXT(function)(object))
#define SHMSIM_OUTSIDE_ALLOCATOR(NOTED, function, object) \
  if (may_be_in_allocator(SHMSIM_CALLER)) {               \
    return SHMSIM_NEXT(function)(object);                 \
  }                                                       \
  NOTED(function, object)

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
  SHMSIM_OUTSIDE_ALLOCATOR(SHMSIM_ACQUIRES, pthread_rwlock_rdlock, lock);
}
int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_OUTSIDE_ALLOCATOR(SHMSIM_ACQUIRES, pthread_rwlock_tryrdlock, lock);
}
int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_OUTSIDE_ALLOCATOR(SHMSIM_ACQUIRES, pthread_rwlock_wrlock, lock);
}
int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_OUTSIDE_ALLOCATOR(SHMSIM_ACQUIRES, pthread_rwlock_trywrlock, lock);
}
int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  SHMSIM_OUTSIDE_ALLOCATOR(SHMSIM_RELEASES, pthread_rwlock_unlock, lock);
}

int sem_wait(sem_t* semaphore) { SHMSIM_ACQUIRES(sem_wait, semaphore); }
int sem_trywait(sem_t* semaphore) noexcept { SHMSIM_ACQUIRES(sem_trywait, semaphore); }
int sem_post(sem_t* semaphore) noexcept { SHMSIM_RELEASES(sem_post, semaphore); }

int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  SHMSIM_LETTING_GO_OF(mutex, SHMSIM_NEXT(pthread_cond_wait)(condition, mutex));
}
int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  SHMSIM_LETTING_GO_OF(barrier, SHMSIM_NEXT(pthread_barrier_wait)(barrier));
}

}  // extern "C"
