// A session is a guest in the user's process: it must not take the program's signals, nor leave its
// sockets in the program's children.
#pragma once

#include <functional>
#include <thread>

namespace shmsim::bootstrap {

std::thread start_thread_without_signals(std::function<void()> body);

// While one lives, a forked child closes its copy of the socket. The copy would otherwise keep the
// port busy, and hide this process's end from the peer.
class ClosedInChildren {
 public:
  explicit ClosedInChildren(int socket);
  ClosedInChildren(const ClosedInChildren&) = delete;
  ClosedInChildren& operator=(const ClosedInChildren&) = delete;
  ~ClosedInChildren();

 private:
  int socket_;
};

}  // namespace shmsim::bootstrap
