// Noticing that a peer's process has ended, with no central process and a few descriptors each.
//
// The PEs of a host, numbered from 0 here, form a ring, in which each watches the next process that
// is still alive. When that ends, its watcher marks it in a roster that all share, rings a bell
// that all hear, and moves on to the one after. A watcher that is stopped delays the news until it
// runs again, or ends.
//
// To watch is to hold a connection that the peer never accepts, and that the kernel breaks when the
// peer's socket closes. Unlike a pidfd, that works on every Linux and in every container.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "bootstrap/descriptor.h"

namespace shmsim::bootstrap {

class PeerWatch {
 public:
  struct Peer {
    pid_t process;
    std::string lifeline;  // The name of a mailbox from which it never collects.
  };

  // The first makes these, and shares them with the others.
  static Descriptor create_roster(std::uint32_t pes);
  static Descriptor create_bell();

  PeerWatch(std::uint32_t self, std::vector<Peer> peers, Descriptor roster, Descriptor bell);
  ~PeerWatch();

  void notify(std::function<void(std::uint32_t)> ended);

  // From now on the end of this process is no news.
  void mark_left();

 private:
  enum class Standing : std::uint8_t { present, left, ended };

  void run();
  void watch_next();
  void note_end_of_watched();
  void read_roster();
  void listen_to(const Descriptor& source, std::uint32_t events);
  void mark(std::uint32_t pe, Standing standing);

  const std::uint32_t self_;
  const std::vector<Peer> peers_;
  const Descriptor roster_;
  const Descriptor bell_;
  const Descriptor stop_;
  const Descriptor events_;
  std::uint32_t watched_;
  Descriptor watched_lifeline_;

  std::mutex mutex_;  // Guards the next two, and is held during a callback.
  std::vector<bool> has_ended_;
  std::function<void(std::uint32_t)> ended_;

  std::thread thread_;
};

}  // namespace shmsim::bootstrap
