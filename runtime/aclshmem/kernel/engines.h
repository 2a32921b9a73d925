// Requests to SDMA, RDMA and UDMA, which carry them out apart from the core and its kernel.
#pragma once

#include <functional>

#include "runtime/aclshmem/kernel/route.h"

namespace shmsim::shmem {

// Queues an operation behind the earlier requests of this core (SDMA) or for this peer. The core
// writes the request in its buffer, unless that is empty.
void post(const Caller& caller, Engine engine, PeId pe, Staging staging, Operation operation,
          std::function<void(Port&)> effect);

void post_copy(const Caller& caller, Engine engine, const Route& route, Staging staging);

// Sets a word of the peer's, after the earlier requests.
void post_signal(const Caller& caller, Engine engine, PeId pe, Staging staging, GmRange word,
                 std::uint64_t bits);

// Waits for the requests that `post` would have put before another.
void complete(const Caller& caller, Engine engine, PeId pe);

}  // namespace shmsim::shmem
