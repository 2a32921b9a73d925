// The machine's record of the program's threads, and the mailbox through which they call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "device/host/host.h"
#include "device/job/board.h"
#include "device/order/part.h"
#include "device/os/futex.h"
#include "device/os/threads.h"

namespace shmsim {

struct HostThread {
  enum class State : std::uint8_t {
    away,     // In the program's own code.
    arrived,  // Its call waits for its turn.
    in_call,
    ended,
  };
  struct Outside {
    HostCall call;
    BlockedOutside::Kind kind;
  };

  // ---- Shared with the thread itself ----
  ThreadId id{};
  pthread_t handle{};
  HostCall call{};
  const FunctionRef<void(Host&)>* body = nullptr;
  std::exception_ptr error;
  std::atomic<std::uint32_t> reply = 0;
  std::atomic<Time> time{};
  std::atomic<std::uint32_t> spins = 0;  // Since its last call; see note_spin.
  int users = 2;                         // The thread and the machine, under the mutex.

  // ---- The machine's own ----
  std::shared_ptr<Agent> agent;
  std::optional<Host> host;
  State state = State::away;
  std::vector<Outside> outside;  // Innermost last.
  // Away and blocked on something unknown, which may be another PE: turns go on without it.
  bool absent = false;
  bool has_stalled = false;     // It has held a turn up for long before.
  bool is_interrupted = false;  // By a signal whose handler waits for this call to return.
  int looks_asleep = 0;
  WallClock::time_point first_awaited{};

  bool is_away() const { return state == State::away && outside.empty(); }
};

class HostThreads : public Part<HostThreads> {
 public:
  // Whether the thread of this name does nothing for the program of its own accord, given whether
  // the program waits for other PEs in another library. A framework knows its own.
  static inline bool (*is_passive)(std::string_view name, bool awaits_peers) = nullptr;

  // ---- On the program's threads ----
  HostThread& add_this_thread();
  void call(HostThread& thread);    // Returns when the machine has answered.
  void let_go(HostThread& thread);  // After its last call. The machine does so too.

  // ---- On the machine's thread ----
  void accept_calls();
  const std::vector<HostThread*>& all() const { return known_; }
  // Whether a thread that the machine must reckon with runs the program's own code.
  bool any_away() const;
  bool any_calling() const;
  // Whether one is blocked for processes that are not on the board, and may well be at work.
  bool any_waits_for_strangers() const;
  Standing standing() const;

  // While PEs take turns: the earliest time at which a call can start, and starting it, which fails
  // if that thread has not called yet.
  Time next_time() const;
  bool start_next_call();

  // Looks at what the threads that are away are doing, and returns whether any is, or may be
  // waiting for one that is, at work.
  bool look_at_threads();
  // Whether a thread has become absent or dormant since the last time.
  bool take_news() { return std::exchange(news_, false); }

 private:
  HostThread* next_in_turn() const;
  void start_call(HostThread& thread);
  void look_for_dormancy();

  std::mutex mutex_;
  std::list<HostThread> threads_;  // Under the mutex, as is the mailbox.
  std::vector<HostThread*> mailbox_;
  std::atomic<bool> has_mail_ = false;
  std::vector<HostThread*> known_;
  std::uint32_t ever_known_ = 0;
  Dormancy dormancy_;
  // Some threads wait for the machine or for peers, and the rest only for those. No call has begun
  // or ended since that was seen.
  bool rest_are_dormant_ = false;
  bool news_ = false;
};

}  // namespace shmsim
