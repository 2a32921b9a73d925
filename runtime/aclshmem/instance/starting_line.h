// Keeps the PEs of a plain run as close together as cards are.
//
// Real programs allocate a block, fill their own copy and launch a kernel that writes to their
// peers', with no barrier in between. On cards the hosts leave the allocation together, and the
// fills win the race. Here the operating system may hold a host back for far longer than a kernel
// takes. So after each meeting of the hosts, a PE's first kernel waits a little for the other PEs
// to use SHMEM again. This takes no simulated time and orders nothing: --check reports the race.
#pragma once

#include <atomic>
#include <cstdint>

namespace shmsim::shmem {

class StartingLine {
 public:
  // `arrivals` is a zeroed word that all the PEs share.
  StartingLine(std::atomic<std::uint32_t>& arrivals, std::uint32_t pes)
      : arrivals_(arrivals), pes_(pes) {}

  // The hosts have met. Each PE arrives before they meet again.
  void begin_round();
  // This PE has done what it does before using SHMEM again.
  void arrive();
  // Blocks the machine's thread, at most once in a round and for a bounded time.
  void wait_for_others();

 private:
  std::atomic<std::uint32_t>& arrivals_;
  std::uint32_t pes_;
  std::uint32_t all_arrived_ = 0;  // The count that ends this round. It may wrap.
  bool has_arrived_ = true;
  bool has_waited_ = true;
};

}  // namespace shmsim::shmem
