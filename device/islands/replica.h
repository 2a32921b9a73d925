// Memory that observers share through the whole job, of which each island holds a copy.
//
// One PE of the job at a time holds it. Its pages are read-only, so that faults tell which ones the
// holder writes, and those go to the other islands before the next PE gets it. A process holds all
// its replicas or none, and takes them in one order.
#pragma once

#include <span>
#include <vector>

#include "device/islands/channel.h"

namespace shmsim {

// Only for the machine's thread.
class Replica {
 public:
  // `offset` is that of the memory in the job's file, and `job` the same on every PE.
  Replica(Channel& channel, std::uint64_t job, std::span<std::byte> memory, std::uint64_t offset);
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  ~Replica();

  // Before an observer runs.
  static void hold_all() {
    if (any_ && !are_held_) [[unlikely]] {
      take_all();
    }
  }
  // Before any wait for another PE, and never inside an observer's call.
  static void release_all() {
    if (are_held_) [[unlikely]] {
      give_up_all();
    }
  }
  // The same, once this PE has had them for a while.
  static void share_all() {
    if (are_held_ && WallClock::now() >= held_until_) [[unlikely]] {
      give_up_all();
    }
  }

  // Returns whether the fault was the first write to a page of a replica, which may now go on.
  static bool admit_write(const void* address);
  // Sees to it that faults get there, as the program may have set a handler of its own.
  static inline void (*claim_faults)() = nullptr;
  static void note_host_call() {
    if (are_held_) [[unlikely]] {
      claim_faults();
    }
  }

 private:
  static void take_all();
  static void give_up_all();
  void protect_written();
  void send_written();

  static inline bool any_ = false;
  static inline bool are_held_ = false;
  static inline WallClock::time_point held_until_;

  Channel& channel_;
  std::span<std::byte> memory_;
  std::uint64_t offset_;
  std::vector<std::uint64_t> written_;  // The offsets of pages in the memory.
  std::size_t protected_again_ = 0;     // So many of them are read-only already.
};

// Before this PE waits or ends, as others may in turn be waiting for these.
inline void finish_with_islands() {
  Replica::release_all();
  Channel::settle();
}

}  // namespace shmsim
