#include "bootstrap/reach.h"

#include <fmt/core.h>

#include <fstream>
#include <limits>

#include "bootstrap/endpoint.h"
#include "bootstrap/error.h"
#include "bootstrap/launch_record.h"

namespace shmsim::bootstrap {
namespace {

// To connect a datagram socket only asks the routing table; nothing is sent.
std::optional<Address> own_end_towards(const std::string& host) try {
  const Endpoint target = resolve({host, kLowestPort});
  const Descriptor probe(::socket(target.storage.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (::connect(probe.get(), target.data(), target.bytes) != 0) {
    return std::nullopt;
  }
  const Address own{ip_of(probe.get()), 0, target.storage.ss_family == AF_INET6};
  return own.means_loopback() ? std::nullopt : std::optional(own);
} catch (const Error&) {  // A name that this host does not know says nothing.
  return std::nullopt;
}

// That of the default route, or else of the first route. The table leaves loopback out.
std::string routed_interface() {
  std::ifstream routes("/proc/net/route");
  std::string first;
  std::string interface;
  std::string destination;
  while (routes.ignore(std::numeric_limits<std::streamsize>::max(), '\n') >> interface >>
         destination) {
    if (destination == "00000000") {
      return interface;
    }
    first = first.empty() ? interface : first;
  }
  return first;
}

}  // namespace

bool started_on_several_hosts() {
  if (const std::optional<Address> launched = launched_address()) {
    return !launched->means_loopback();
  }
  constexpr std::pair<const char*, const char*> kHereAndInAll[] = {
      {"LOCAL_WORLD_SIZE", "WORLD_SIZE"},
      {"OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE"},
      {"MPI_LOCALNRANKS", "PMI_SIZE"}};
  for (const auto& [here, in_all] : kHereAndInAll) {
    if (!variable(here).empty() && !variable(in_all).empty()) {
      return variable(here) != variable(in_all);
    }
  }
  if (const std::string nodes = variable("SLURM_STEP_NUM_NODES"); !nodes.empty()) {
    return nodes != "1";
  }
  // torch.distributed, started by hand.
  const Address store{variable("MASTER_ADDR")};
  return !store.host.empty() && !store.means_loopback();
}

Address outward_address() {
  if (const std::string interface = variable(kInterfaceVariable); !interface.empty()) {
    return address_of_interface(interface);
  }
  for (const std::string& host :
       {launched_address().value_or(Address{}).host, variable("MASTER_ADDR"), host_name()}) {
    if (const auto own = host.empty() ? std::nullopt : own_end_towards(host)) {
      return *own;
    }
  }
  if (const std::string interface = routed_interface(); !interface.empty()) {
    return address_of_interface(interface);
  }
  throw Error(Cause::bad_address,
              fmt::format("the job spans hosts, but no address is known at which the others reach "
                          "'{}'; set {} to its interface",
                          host_name(), kInterfaceVariable));
}

}  // namespace shmsim::bootstrap
