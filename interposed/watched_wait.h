// A timed wait for a lock is also order between threads, which a tool may want to hear of.
#pragma once

namespace shmsim {

// Lives for the length of the wait. `caller` is a return address.
class WatchedWait {
 public:
  using Listener = void (*)(const void* caller, const void* lock);
  static void ignore(const void*, const void*) {}
  static inline Listener on_begin = ignore;
  static inline Listener on_end = ignore;

  WatchedWait(const void* caller, const void* lock) : caller_(caller), lock_(lock) {
    on_begin(caller_, lock_);
  }
  WatchedWait(const WatchedWait&) = delete;
  WatchedWait& operator=(const WatchedWait&) = delete;
  ~WatchedWait() { on_end(caller_, lock_); }

 private:
  const void* caller_;
  const void* lock_;
};

}  // namespace shmsim
