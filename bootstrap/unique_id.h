// An address and a secret, in the bytes that a program hands from PE 0 to the others.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "bootstrap/address.h"

namespace shmsim::bootstrap {

using UniqueId = std::array<std::byte, 124>;  // The `internal` field of the vendor's struct.

// Binds the port now, so that it is still free when this process, or a child that it forks, joins
// as PE 0. The address follows SHMEM_UID_SESSION_ID, then SHMEM_UID_SOCK_IFNAME, and is otherwise
// loopback, unless the processes were started on several hosts. Throws Error.
UniqueId create_unique_id();
UniqueId create_unique_id(const Address& address);  // Port 0 means any free one.

struct Invitation {
  Address address;
  std::uint64_t name;  // Of the job. Never 0.
  std::uint64_t host;  // The maker's host_identity.
  std::string secret;  // Empty if the address is a loopback one.
};

// Empty for bytes that create_unique_id did not make.
std::optional<Invitation> read_unique_id(const UniqueId& id);

// Gives up this process's hold on the port, if it has one.
void release_port(const Invitation& invitation);

}  // namespace shmsim::bootstrap
