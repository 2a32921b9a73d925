// The order that the PEs' hosts get from another library's messages, such as MPI's.
#pragma once

#include <cstdint>

#include "device/base/site.h"

namespace shmsim::checker {

class Actor;

// Lives for the length of one such call, on the calling thread. It does nothing without --check.
//
// A collective orders the caller after the entry of every PE into the same call. Any other call
// orders it after each PE's latest entry into any other call: the messages are not matched, which
// can hide a race.
class MessageOrder {
 public:
  MessageOrder(const HostCall& call, bool collective_over_all);
  MessageOrder(const MessageOrder&) = delete;
  MessageOrder& operator=(const MessageOrder&) = delete;
  ~MessageOrder();

  // Set as the library loads. If the calls go past shmsim, a pairwise one is assumed before and
  // after each call into shmsim. These two do so, on the machine's thread.
  static inline bool calls_are_seen = true;
  static void assume_received(Actor& host);
  static void assume_sent(Actor& host);

 private:
  HostCall call_;
  std::uint64_t collective_;  // Its number, from 1; 0 for any other call.
};

}  // namespace shmsim::checker
