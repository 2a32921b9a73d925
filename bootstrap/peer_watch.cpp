#include "bootstrap/peer_watch.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <cerrno>

#include "bootstrap/error.h"
#include "bootstrap/guest.h"
#include "bootstrap/mailbox.h"
#include "bootstrap/memory_file.h"
#include "device/base/patience.h"

namespace shmsim::bootstrap {
namespace {

constexpr const char* kAction = "watch the other PEs";
constexpr int kRetryMs = patience::kCallAgain / std::chrono::milliseconds(1);

Descriptor checked(int number) {
  if (number < 0) {
    throw_system_error(kAction);
  }
  return Descriptor(number);
}

}  // namespace

Descriptor PeerWatch::create_roster(std::uint32_t pes) {
  return create_memory_file("shmsim-roster", pes);
}

Descriptor PeerWatch::create_bell() { return checked(::eventfd(0, EFD_CLOEXEC)); }

PeerWatch::PeerWatch(std::uint32_t self, std::vector<Peer> peers, Descriptor roster,
                     Descriptor bell)
    : self_(self),
      peers_(std::move(peers)),
      roster_(std::move(roster)),
      bell_(std::move(bell)),
      stop_(create_bell()),
      events_(checked(::epoll_create1(EPOLL_CLOEXEC))),
      watched_((self + 1) % peers_.size()),
      has_ended_(peers_.size()) {
  listen_to(bell_, EPOLLIN | EPOLLET);  // Nobody reads the bell, so each ring reaches every PE.
  listen_to(stop_, EPOLLIN);
  watch_next();
  if (watched_ != self_ && !watched_lifeline_) {
    throw_system_error(kAction);
  }
  thread_ = start_thread_without_signals([this] { run(); });
}

PeerWatch::~PeerWatch() {
  ::eventfd_write(stop_.get(), 1);
  thread_.join();
}

void PeerWatch::notify(std::function<void(std::uint32_t)> ended) {
  const std::scoped_lock lock(mutex_);
  ended_ = std::move(ended);
  for (std::uint32_t pe = 0; ended_ && pe < has_ended_.size(); ++pe) {
    if (has_ended_[pe]) {
      ended_(pe);
    }
  }
}

void PeerWatch::mark_left() { mark(self_, Standing::left); }

void PeerWatch::run() {
  while (true) {
    watch_next();
    const bool short_of_descriptors = watched_ != self_ && !watched_lifeline_;
    epoll_event event{};
    if (::epoll_wait(events_.get(), &event, 1, short_of_descriptors ? kRetryMs : -1) != 1) {
      continue;
    }
    if (event.data.fd == stop_.get()) {
      return;
    }
    if (event.data.fd == bell_.get()) {
      read_roster();
    } else {
      note_end_of_watched();
    }
  }
}

void PeerWatch::watch_next() {
  while (watched_ != self_ && !watched_lifeline_) {
    watched_lifeline_ = call(peers_[watched_].lifeline, peers_[watched_].process);
    if (watched_lifeline_) {
      listen_to(watched_lifeline_, EPOLLIN | EPOLLONESHOT);  // A child's copy may keep it open.
    } else if (errno == ECONNREFUSED) {
      note_end_of_watched();
    } else {
      return;
    }
  }
}

void PeerWatch::note_end_of_watched() {
  Standing standing{};
  if (::pread(roster_.get(), &standing, 1, watched_) == 1 && standing != Standing::left) {
    mark(watched_, Standing::ended);
    ::eventfd_write(bell_.get(), 1);
  }
  watched_lifeline_ = {};
  watched_ = (watched_ + 1) % peers_.size();
}

void PeerWatch::read_roster() {
  std::vector<Standing> roster(peers_.size());
  const ssize_t known = ::pread(roster_.get(), roster.data(), roster.size(), 0);
  const std::scoped_lock lock(mutex_);
  for (std::uint32_t pe = 0; pe < known; ++pe) {
    if (roster[pe] == Standing::ended && !has_ended_[pe]) {
      has_ended_[pe] = true;
      if (ended_) {
        ended_(pe);
      }
    }
  }
}

void PeerWatch::listen_to(const Descriptor& source, std::uint32_t events) {
  epoll_event event{events, {.fd = source.get()}};
  if (::epoll_ctl(events_.get(), EPOLL_CTL_ADD, source.get(), &event) != 0) {
    throw_system_error(kAction);
  }
}

void PeerWatch::mark(std::uint32_t pe, Standing standing) {
  if (::pwrite(roster_.get(), &standing, 1, pe) != 1) {
    throw_system_error(kAction);
  }
}

}  // namespace shmsim::bootstrap
