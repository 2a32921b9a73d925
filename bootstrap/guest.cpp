#include "bootstrap/guest.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <memory>
#include <mutex>
#include <set>
#include <utility>

namespace shmsim::bootstrap {
namespace {

struct Registry {
  std::mutex mutex;
  std::set<int> sockets;
};

Registry& registry();

void close_all_in_child() {
  for (const int socket : std::exchange(registry().sockets, {})) {
    ::close(socket);
  }
  registry().mutex.unlock();
}

Registry& registry() {
  static Registry& instance = []() -> Registry& {
    ::pthread_atfork([] { registry().mutex.lock(); }, [] { registry().mutex.unlock(); },
                     close_all_in_child);
    return *new Registry;  // Sessions may outlive static destructors.
  }();
  return instance;
}

}  // namespace

std::thread start_thread_without_signals(std::function<void()> body) {
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const std::unique_ptr<sigset_t, void (*)(sigset_t*)> restore(
      &before, [](sigset_t* mask) { ::pthread_sigmask(SIG_SETMASK, mask, nullptr); });
  return std::thread(std::move(body));
}

ClosedInChildren::ClosedInChildren(int socket) : socket_(socket) {
  const std::scoped_lock lock(registry().mutex);
  registry().sockets.insert(socket_);
}

ClosedInChildren::~ClosedInChildren() {
  const std::scoped_lock lock(registry().mutex);
  registry().sockets.erase(socket_);
}

}  // namespace shmsim::bootstrap
