// The server in PE 0. It has a thread of its own, so it answers callers whatever the program does.
#pragma once

#include <memory>

#include "bootstrap/descriptor.h"
#include "bootstrap/tls.h"

namespace shmsim::rendezvous {
class Hello;
}

namespace shmsim::bootstrap {

class Hub {
 public:
  Hub(Descriptor listener, const rendezvous::Hello& own, const Protection& protection);
  // Sends what is still queued. After a failed rendezvous it also gives the PEs that are still on
  // their way a moment to hear why.
  ~Hub();

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace shmsim::bootstrap
