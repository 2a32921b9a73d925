// Addresses as the kernel takes them, and the sockets bound to them.
#pragma once

#include <sys/socket.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "bootstrap/address.h"
#include "bootstrap/descriptor.h"

namespace shmsim::bootstrap {

struct Endpoint {
  Address address;
  sockaddr_storage storage{};
  socklen_t bytes = 0;

  const sockaddr* data() const { return reinterpret_cast<const sockaddr*>(&storage); }
  bool is_loopback() const;
};

// The first of the name's addresses that is this host's, or else its first. Throws
// Cause::bad_address.
Endpoint resolve(const Address& address);
bool is_on_this_host(const Endpoint& endpoint);

// The same, but throws Cause::other_host if no address is this host's.
Endpoint resolve_on_this_host(const Address& address);

// Where to listen for other hosts that are given the endpoint's address. Many hosts know their own
// name by a loopback address, and the others by one that only they know: that means all addresses.
Endpoint for_other_hosts(Endpoint endpoint);

// The address of this end of a socket, as a literal.
std::string ip_of(int socket);

// Has the kernel break a connection whose other host has said nothing for this long.
void limit_silence(int socket, std::chrono::milliseconds limit);

// The address of "eth0", "eth0:inet4" or "eth0:inet6", with port 0. Throws Cause::bad_address.
Address address_of_interface(std::string_view interface);

// A TCP socket that does not block, is closed on exec, and can share a port until it listens.
Descriptor open_socket(const Endpoint& endpoint);

// While it lives the kernel hands the port to nobody, yet PE 0 can listen on it.
struct ReservedPort {
  Descriptor socket;
  Address address;
};
ReservedPort reserve_port(const Address& address);  // Port 0 means any free one.

// Listens on a copy of `bound_socket`, or on a new socket if that is negative.
Descriptor listen_at(const Endpoint& endpoint, int bound_socket);

// Equal for processes that see the same process numbers and Unix sockets.
std::uint64_t host_identity();
std::string host_name();

}  // namespace shmsim::bootstrap
