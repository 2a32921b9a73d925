// The order that the PEs' hosts get from another library's messages, such as MPI's.
#pragma once

#include "device/base/function_ref.h"
#include "device/base/site.h"
#include "observers/checker/history/ledger.h"

namespace shmsim::checker {

class Actor;

struct MessageOrder {
  // On the calling thread: before the message can leave, and once it has arrived. Ranks are the
  // library's numbers for processes.
  static void send(const HostCall& call, int own_rank, MessageLabel label);
  static void receive(const HostCall& call, FunctionRef<bool(int rank)> senders,
                      MessageLabel label);

  // Set as the library loads. If the calls go past shmsim, a message from everyone is assumed
  // before each call into shmsim, and one to everyone after it. These two do so, on the machine's
  // thread.
  static inline bool calls_are_seen = true;
  static void assume_received(Actor& host);
  static void assume_sent(Actor& host);
};

}  // namespace shmsim::checker
