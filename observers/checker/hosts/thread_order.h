// The order between the program's own threads, from POSIX calls and from the compiler's hooks.
//
// Those calls run on the program's threads, which may not touch the checker's clocks. So each
// thread only counts: how many of every other thread's calls into shmsim it comes after. The counts
// become clocks at its own next call.
//
// Calls are counted by seats. A new thread takes the seat of one that has ended before it, and
// counts on from there. Only past kMaxSeats does it take one regardless, and so comes after that
// thread.
#pragma once

#include <pthread.h>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "device/base/function_ref.h"
#include "device/os/shared_lock.h"
#include "observers/checker/history/order.h"
#include "observers/checker/hosts/pinned_accesses.h"

namespace shmsim::checker {

// What a thread has done in the program's own code since its last call. It writes here without a
// lock: the machine looks only during the thread's calls.
struct Activity {
  PinnedAccesses pinned;
  int polls = 0;  // Above 0, a download decides whether a loop goes on.
};

class ThreadOrder {
 public:
  ThreadOrder();  // It lives as long as the process.

  // Null unless this process is being checked.
  static ThreadOrder* active() { return active_.load(std::memory_order_acquire); }

  // Set as the library loads. If the calls go past shmsim, any of them may have been made, so each
  // thread comes after all that the others have done so far.
  static inline bool calls_are_seen = true;

  // ---- On the program's threads ----
  Activity& activity();
  void release(const void* object);
  void acquire(const void* object);
  int create(const pthread_t* child, FunctionRef<int()> start);
  int join(pthread_t child, FunctionRef<int()> wait);

  // ---- On the machine's thread ----
  Activity& begin_call(pthread_t thread, Actor& host);
  void end_calls(const Actor& host);

 private:
  static constexpr std::size_t kSeatsBeforeReuse = 16;
  static constexpr std::size_t kMaxSeats = 256;

  using Counts = std::vector<std::uint32_t>;  // By seat.
  struct Thread {
    Counts known;
    bool released = false;  // Since its last call.
    Activity activity = {};
  };
  struct Past {
    std::uint32_t calls;
    Clock clock;
  };
  struct Seat {
    const Actor* actor = nullptr;  // Null while it is vacant; `past` then ends with the last call.
    std::uint32_t calls = 0;
    std::deque<Past> past;  // The latest that another thread may ask for.
    Counts followed;

    void keep_clock();
    const Clock& clock_after(std::uint32_t count) const;
  };

  const std::shared_ptr<Thread>& record_of(pthread_t thread);
  Counts& counts_of(const void* object);
  std::size_t seat_of(Actor& host, const Counts& known);

  static inline std::atomic<ThreadOrder*> active_ = nullptr;

  SharedLock lock_{};
  bool has_threads_ = false;
  std::unordered_map<pthread_t, std::shared_ptr<Thread>> threads_;
  std::array<Counts, 4093> objects_;  // Two that share an entry give more order than there is.
  std::deque<Seat> seats_;
  std::deque<std::size_t> vacant_;  // The longest first.
};

}  // namespace shmsim::checker
