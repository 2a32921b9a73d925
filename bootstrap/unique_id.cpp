#include "bootstrap/unique_id.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <deque>
#include <mutex>

#include "bootstrap/endpoint.h"
#include "bootstrap/error.h"
#include "bootstrap/launch_record.h"
#include "bootstrap/reach.h"
#include "bootstrap/secret.h"
#include "device/base/random_word.h"

namespace shmsim::bootstrap {
namespace {

struct [[gnu::packed]] Layout {
  std::uint64_t tag;
  std::uint64_t name;
  std::uint64_t host;
  char secret[kSecretBytes];
  char address[84];  // Padded with zeros.
};

constexpr std::uint64_t kTag = 0x3275'6d69'736d'6873;  // "shmsimu2"

// The ports of the IDs that this process has made and not yet joined with. A program may make IDs
// that it never uses, so only the latest keep theirs.
class HeldPorts {
 public:
  void hold(std::uint64_t name, Descriptor socket) {
    const std::scoped_lock lock(mutex_);
    ports_.emplace_back(name, std::move(socket));
    if (ports_.size() > kMost) {
      ports_.pop_front();
    }
  }

  void release(std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(ports_, [&](const auto& port) { return port.first == name; });
  }

 private:
  static constexpr std::size_t kMost = 64;

  std::mutex mutex_;
  std::deque<std::pair<std::uint64_t, Descriptor>> ports_;
};

HeldPorts& held_ports() {
  static HeldPorts ports;
  return ports;
}

Address address_from_environment() {
  if (const std::string session = variable("SHMEM_UID_SESSION_ID"); !session.empty()) {
    return parse_host_and_port(session, PortZero::allowed);
  }
  return !variable(kInterfaceVariable).empty() || started_on_several_hosts() ? outward_address()
                                                                             : Address::loopback();
}

}  // namespace

UniqueId create_unique_id() { return create_unique_id(address_from_environment()); }

UniqueId create_unique_id(const Address& address) {
  ReservedPort port = reserve_port(address);
  Layout layout{
      .tag = kTag, .name = random_word(), .host = host_identity(), .secret = {}, .address = {}};
  // To other hosts, a name that is loopback here may well mean this one.
  if (!resolve(address).is_loopback() ||
      (!address.means_loopback() && started_on_several_hosts())) {
    random_bytes(kSecretBytes).copy(layout.secret, kSecretBytes);
  }
  const std::string text = port.address.to_string();
  if (text.size() >= sizeof layout.address) {
    throw Error(Cause::bad_address, fmt::format("{} is too long for a unique ID", text));
  }
  text.copy(layout.address, text.size());
  held_ports().hold(layout.name, std::move(port.socket));
  return std::bit_cast<UniqueId>(layout);
}

std::optional<Invitation> read_unique_id(const UniqueId& id) {
  const auto layout = std::bit_cast<Layout>(id);
  if (layout.tag != kTag || layout.name == 0) {
    return std::nullopt;
  }
  try {
    const std::string_view text(layout.address, ::strnlen(layout.address, sizeof layout.address));
    const std::string secret(layout.secret, kSecretBytes);
    return Invitation{parse_address(text), layout.name, layout.host,
                      secret == std::string(kSecretBytes, '\0') ? "" : secret};
  } catch (const Error&) {
    return std::nullopt;
  }
}

void release_port(const Invitation& invitation) { held_ports().release(invitation.name); }

}  // namespace shmsim::bootstrap
