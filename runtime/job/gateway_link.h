// Starts the gateways of a job that spans hosts, and connects this PE to its island's.
//
// A gateway is a process of its own. So it outlives any one PE, it can tell a dead PE from a dead
// host, and UCX stays out of the program's process, which may have another from its MPI.
#pragma once

#include <functional>
#include <memory>

#include "bootstrap/session.h"
#include "device/job/membership.h"

namespace shmsim {

class GatewayLink {
 public:
  // The job's file on this host. The outboxes of the host's PEs are its last part.
  struct File {
    int descriptor;
    Channel::Windows windows;
    std::uint64_t outboxes;
  };

  // Collective; it fills in the roll's channel. Either all PEs succeed, or all throw JobError or
  // bootstrap::Error.
  GatewayLink(bootstrap::Session& session, Membership::Roll& roll, const File& file);
  GatewayLink(const GatewayLink&) = delete;
  GatewayLink& operator=(const GatewayLink&) = delete;
  ~GatewayLink();

  // `listener` is called on a thread of its own, once the gateway has written an ending on the
  // board or has died. No call is running or will start once an empty one has replaced it.
  void watch(std::function<void()> listener);

 private:
  struct News;
  std::shared_ptr<News> news_;
};

}  // namespace shmsim
