#include "bootstrap/mailbox.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstddef>
#include <cstring>

#include "bootstrap/error.h"

namespace shmsim::bootstrap {
namespace {

constexpr socklen_t kPathOffset = offsetof(sockaddr_un, sun_path);

Descriptor open_unix_socket() {
  return Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

// 0 for one of another user.
pid_t process_behind(const Descriptor& socket) {
  ucred peer{};
  socklen_t bytes = sizeof peer;
  const bool is_known = ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &bytes) == 0;
  return is_known && peer.uid == ::geteuid() ? peer.pid : 0;
}

bool peer_is(const Descriptor& socket, pid_t process) {
  return process != 0 && process_behind(socket) == process;
}

// One byte, with room for one descriptor to ride on it.
struct Parcel {
  Parcel() {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control;
    message.msg_controllen = sizeof control;
  }
  Parcel(const Parcel&) = delete;

  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message{};
};

}  // namespace

Mailbox::Mailbox() : listener_(open_unix_socket()) {
  const sockaddr_un unnamed{AF_UNIX, {}};  // The kernel then draws an abstract name.
  if (!listener_ ||
      ::bind(listener_.get(), reinterpret_cast<const sockaddr*>(&unnamed), kPathOffset) != 0 ||
      ::listen(listener_.get(), SOMAXCONN) != 0) {
    throw_system_error("listen on a Unix socket");
  }
}

std::string Mailbox::name() const {
  sockaddr_un address{};
  socklen_t bytes = sizeof address;
  ::getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &bytes);
  return {address.sun_path + 1, address.sun_path + (bytes - kPathOffset)};
}

std::optional<Mailbox::Caller> Mailbox::accept() {
  while (Descriptor socket{
      ::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)}) {
    if (const pid_t process = process_behind(socket)) {
      return Caller{std::move(socket), process};
    }
  }
  return std::nullopt;
}

Descriptor Mailbox::collect(pid_t sender) {
  constexpr const char* kAction = "receive the job's memory from this host's first PE";
  Descriptor caller;
  do {
    caller = Descriptor(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!caller && errno == EAGAIN) {
      throw Error(Cause::other_job,
                  "this host's first PE has not sent the job's memory, or is not this user's");
    }
    if (!caller) {
      throw_system_error(kAction);
    }
  } while (!peer_is(caller, sender));
  Parcel parcel;
  if (::recvmsg(caller.get(), &parcel.message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) < 0) {
    throw_system_error(kAction);
  }
  const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  if (header == nullptr) {
    errno = EMFILE;  // The kernel drops a descriptor for which the receiver has no room.
    throw_system_error(kAction);
  }
  int file = -1;
  std::memcpy(&file, CMSG_DATA(header), sizeof file);
  return Descriptor(file);
}

Descriptor call(std::string_view mailbox, pid_t owner) {
  sockaddr_un address{AF_UNIX, {}};
  const std::size_t length = mailbox.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  Descriptor socket = open_unix_socket();
  if (!socket || ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address),
                           kPathOffset + 1 + length) != 0) {
    return {};
  }
  if (!peer_is(socket, owner)) {
    errno = ECONNREFUSED;
    return {};
  }
  return socket;
}

bool deliver(int file, std::string_view mailbox, pid_t owner) {
  constexpr const char* kAction = "send the job's memory to another PE";
  const Descriptor socket = call(mailbox, owner);
  if (!socket) {
    if (errno != ECONNREFUSED && errno != EAGAIN) {
      throw_system_error(kAction);
    }
    return false;
  }
  Parcel parcel;
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_len = CMSG_LEN(sizeof file);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &file, sizeof file);
  if (::sendmsg(socket.get(), &parcel.message, MSG_NOSIGNAL) >= 0) {
    return true;
  }
  if (errno != EPIPE) {
    throw_system_error(kAction);
  }
  return false;
}

}  // namespace shmsim::bootstrap
