#include "bootstrap/endpoint.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "bootstrap/error.h"

namespace shmsim::bootstrap {
namespace {

in_port_t& port_of(sockaddr_storage& storage) {
  return storage.ss_family == AF_INET6 ? reinterpret_cast<sockaddr_in6&>(storage).sin6_port
                                       : reinterpret_cast<sockaddr_in&>(storage).sin_port;
}

bool can_bind(const addrinfo& candidate) {
  const Descriptor probe(::socket(candidate.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!probe && errno != EAFNOSUPPORT) {
    throw_system_error("open a socket");
  }
  const int yes = 1;  // Leave the ports alone: PE 0 may be about to bind the one we would draw.
  ::setsockopt(probe.get(), IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &yes, sizeof yes);
  return probe && ::bind(probe.get(), candidate.ai_addr, candidate.ai_addrlen) == 0;
}

[[noreturn]] void throw_cannot_listen(const Address& address) {
  const char* why = errno == EADDRINUSE
                        ? "the port is busy; another program, job or PE 0 is using it"
                        : std::strerror(errno);
  throw Error(Cause::cannot_listen,
              fmt::format("cannot listen on {}: {}", address.to_string(), why));
}

Descriptor bind_to(const Endpoint& endpoint) {
  Descriptor socket = open_socket(endpoint);
  if (::bind(socket.get(), endpoint.data(), endpoint.bytes) != 0) {
    throw_cannot_listen(endpoint.address);
  }
  return socket;
}

ino_t inode_of(const char* path) {
  struct stat status{};
  return ::stat(path, &status) == 0 ? status.st_ino : 0;
}

}  // namespace

Endpoint resolve_on_this_host(const Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_family = address.ipv6 ? AF_INET6 : AF_UNSPEC;
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(address.host.c_str(), nullptr, &hints, &found)) {
    throw Error(Cause::bad_address,
                fmt::format("cannot resolve {}: {}", address.to_string(), ::gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  for (const int family : {AF_INET, AF_INET6}) {
    for (const addrinfo* candidate = found; candidate != nullptr; candidate = candidate->ai_next) {
      if (candidate->ai_family == family && can_bind(*candidate)) {
        Endpoint endpoint{.address = address, .bytes = candidate->ai_addrlen};
        std::memcpy(&endpoint.storage, candidate->ai_addr, endpoint.bytes);
        port_of(endpoint.storage) = htons(address.port);
        return endpoint;
      }
    }
  }
  throw Error(Cause::other_host,
              fmt::format("cannot bind {}: it is not an address of this host, and all PEs of a job "
                          "must run on one host",
                          address.to_string()));
}

Address address_of_interface(std::string_view interface) {
  const bool only6 = interface.ends_with(":inet6");
  const bool only4 = interface.ends_with(":inet4");
  const std::string_view name =
      only4 || only6 ? interface.substr(0, interface.rfind(':')) : interface;
  ifaddrs* found = nullptr;
  if (::getifaddrs(&found) != 0) {
    throw_system_error("list the network interfaces");
  }
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(found, ::freeifaddrs);
  for (const int family : {only6 ? AF_INET6 : AF_INET, only4 ? AF_INET : AF_INET6}) {
    for (const ifaddrs* entry = found; entry != nullptr; entry = entry->ifa_next) {
      char host[NI_MAXHOST];
      if (entry->ifa_name == name && entry->ifa_addr != nullptr &&
          entry->ifa_addr->sa_family == family &&
          ::getnameinfo(entry->ifa_addr, sizeof(sockaddr_in6), host, sizeof host, nullptr, 0,
                        NI_NUMERICHOST) == 0) {
        return {host, 0, family == AF_INET6};
      }
    }
  }
  throw Error(Cause::bad_address,
              fmt::format("this host has no network interface '{}' with an address", interface));
}

Descriptor open_socket(const Endpoint& endpoint) {
  Descriptor socket(
      ::socket(endpoint.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int yes = 1;
  if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0) {
    throw_system_error("open a socket");
  }
  return socket;
}

ReservedPort reserve_port(const Address& address) {
  Endpoint endpoint = resolve_on_this_host(address);
  ReservedPort reserved{bind_to(endpoint), address};
  ::getsockname(reserved.socket.get(), reinterpret_cast<sockaddr*>(&endpoint.storage),
                &endpoint.bytes);
  reserved.address.port = ntohs(port_of(endpoint.storage));
  return reserved;
}

Descriptor listen_at(const Endpoint& endpoint, int bound_socket) {
  Descriptor socket =
      bound_socket < 0 ? bind_to(endpoint) : Descriptor(::fcntl(bound_socket, F_DUPFD_CLOEXEC, 0));
  // Accepted sockets inherit this. Without it, an answer that follows another waits 40 ms.
  const int yes = 1;
  if (!socket || ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0) {
    throw_cannot_listen(endpoint.address);
  }
  return socket;
}

std::uint64_t host_identity() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return std::hash<std::string>{}(
      fmt::format("{} {} {}", boot, inode_of("/proc/self/ns/pid"), inode_of("/proc/self/ns/net")));
}

std::string host_name() {
  utsname names{};
  ::uname(&names);
  return names.nodename;
}

}  // namespace shmsim::bootstrap
