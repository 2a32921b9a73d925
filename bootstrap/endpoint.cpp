#include "bootstrap/endpoint.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <fstream>
#include <memory>
#include <vector>

#include "bootstrap/error.h"

namespace shmsim::bootstrap {
namespace {

in_port_t& port_of(sockaddr_storage& storage) {
  return storage.ss_family == AF_INET6 ? reinterpret_cast<sockaddr_in6&>(storage).sin6_port
                                       : reinterpret_cast<sockaddr_in&>(storage).sin_port;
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

bool Endpoint::is_loopback() const {
  if (storage.ss_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6&>(storage).sin6_addr);
  }
  return ntohl(reinterpret_cast<const sockaddr_in&>(storage).sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
         IN_LOOPBACKNET;
}

bool is_on_this_host(const Endpoint& endpoint) {
  Endpoint any_port = endpoint;
  port_of(any_port.storage) = 0;
  const Descriptor probe(::socket(endpoint.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!probe && errno != EAFNOSUPPORT) {
    throw_system_error("open a socket");
  }
  const int yes = 1;  // Leave the ports alone: PE 0 may be about to bind the one we would draw.
  ::setsockopt(probe.get(), IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &yes, sizeof yes);
  return probe && ::bind(probe.get(), any_port.data(), any_port.bytes) == 0;
}

Endpoint resolve(const Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_family = address.ipv6 ? AF_INET6 : AF_UNSPEC;
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(address.host.c_str(), nullptr, &hints, &found)) {
    throw Error(Cause::bad_address,
                fmt::format("cannot resolve {}: {}", address.to_string(), ::gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  std::vector<Endpoint> candidates;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    Endpoint& endpoint = candidates.emplace_back(Endpoint{address, {}, entry->ai_addrlen});
    std::memcpy(&endpoint.storage, entry->ai_addr, endpoint.bytes);
    port_of(endpoint.storage) = htons(address.port);
  }
  return *std::ranges::min_element(candidates, {}, [](const Endpoint& one) {
    return std::pair(!is_on_this_host(one), one.storage.ss_family != AF_INET);
  });
}

Endpoint resolve_on_this_host(const Address& address) {
  Endpoint endpoint = resolve(address);
  if (!is_on_this_host(endpoint)) {
    throw Error(Cause::other_host,
                fmt::format("cannot bind {}: it is not an address of this host, '{}'",
                            address.to_string(), host_name()));
  }
  return endpoint;
}

Endpoint for_other_hosts(Endpoint endpoint) {
  if (!endpoint.is_loopback() || endpoint.address.means_loopback()) {
    return endpoint;
  }
  const in_port_t port = port_of(endpoint.storage);
  endpoint.storage = {endpoint.storage.ss_family, {}, {}};
  port_of(endpoint.storage) = port;
  return endpoint;
}

std::string ip_of(int socket) {
  sockaddr_storage storage{};
  socklen_t bytes = sizeof storage;
  char host[NI_MAXHOST] = {};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  ::getsockname(socket, address, &bytes);
  ::getnameinfo(address, bytes, host, sizeof host, nullptr, 0, NI_NUMERICHOST);
  return host;
}

void limit_silence(int socket, std::chrono::milliseconds limit) {
  constexpr std::int64_t kLongestPause = 32767;  // In seconds; Linux takes no more.
  const auto set = [&](int level, int option, std::int64_t value) {
    const int number = static_cast<int>(std::clamp<std::int64_t>(value, 1, INT_MAX));
    ::setsockopt(socket, level, option, &number, sizeof number);
  };
  const std::int64_t pause = std::min(limit / std::chrono::seconds(4), kLongestPause);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, pause);
  set(IPPROTO_TCP, TCP_KEEPINTVL, pause);
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, limit.count());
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
