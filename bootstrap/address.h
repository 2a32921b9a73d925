// Where PE 0 listens, as users write it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shmsim::bootstrap {

inline constexpr std::uint16_t kLowestPort = 1025;

struct Address {
  std::string host;  // A literal, without brackets, or a name.
  std::uint16_t port = 0;
  bool ipv6 = false;

  static Address loopback(std::uint16_t port = 0) { return {"127.0.0.1", port}; }

  std::string to_string() const;  // "tcp://host:port" or "tcp6://[host]:port".
  bool means_loopback() const;    // On every host, whatever the name service says.
  bool operator==(const Address&) const = default;
};

// For the instances of a job, whose attribute gives port 0 and gets the real one written back.
enum class PortZero : bool { refused, allowed };

// Reads "tcp://host:port" or "tcp6://[host]:port", and looks up no name. Throws Cause::bad_address.
Address parse_address(std::string_view text, PortZero port_zero = PortZero::refused);

// Reads "host:port" or "[host]:port". Throws Cause::bad_address.
Address parse_host_and_port(std::string_view text, PortZero port_zero = PortZero::refused);

// The port of an instance: the start of SHMEM_INSTANCE_PORT_RANGE ("start:end") plus its id. Empty
// if the range is missing, malformed or too short.
std::optional<std::uint16_t> instance_port(std::uint64_t instance);

}  // namespace shmsim::bootstrap
