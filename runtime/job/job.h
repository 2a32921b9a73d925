// Processes that have met, share windows of memory, and end together: what any library that works
// between PEs stands on. A process may be in several jobs at once.
//
// The rendezvous blocks, so joining and leaving run on the program's thread. It serves only to set
// the job up, to notice a dead peer, and to part.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "bootstrap/session.h"
#include "device/host/host.h"
#include "device/job/membership.h"
#include "runtime/job/addresses.h"
#include "runtime/job/gateway_link.h"
#include "runtime/job/meeting.h"

namespace shmsim {

class Job {
 public:
  struct Plan {
    bootstrap::MeetingPoint where;
    bootstrap::Member member;
    std::uint64_t window_bytes;  // Of addresses, for all that will be mapped.
  };
  // The library's own part of joining, in a host call. It throws std::runtime_error, or returns
  // what undoes it.
  using TearDown = std::function<void(Host&)>;
  using SetUp = FunctionRef<TearDown(Host&, Job&)>;

  // Collective. Either every PE joins, or all throw bootstrap::Error or JobError.
  Job(const HostCall& call, Device& device, const Plan& plan, SetUp set_up);
  // Collective, once nothing uses the windows, and needed before the job is destroyed. Throws
  // bootstrap::Error if a peer has gone, having left all the same.
  void leave(const HostCall& call);
  // The same without the peers, who keep this PE's part of the windows.
  void depart(const HostCall& call);

  // ---- In host calls and on the device ----
  const Fabric& fabric() const { return *membership_; }
  Device& device() const { return membership_->device(); }
  const MeetingHall& hall() const { return *hall_; }

  // A window with a part of `stride` bytes for each PE, at an offset in the job's addresses. Both
  // are multiples of 64 KiB, and the same on every PE. Throws std::system_error.
  const Window& map(std::uint64_t offset, std::uint64_t stride, bool in_host_memory = false);
  // The same for a library's own messages, which any engine carries to any server.
  const Window& map_for_messages(std::uint64_t offset, std::uint64_t stride);
  // The first address from this one on that may hold anything but zeros, if there is one.
  std::optional<GmAddress> next_written(GmAddress address) const;

  std::optional<Disagreement> meet_hosts(Host& host, const Errand& errand);

 private:
  Membership::Roll meet(const Plan& plan, std::uint64_t control);
  void open(Host& host, Device& device, Membership::Roll roll);
  const Window& map_at(std::uint64_t offset, Window window);
  void close(Host& host);
  std::uint64_t file_offset(GmAddress address) const;

  std::optional<bootstrap::Session> session_;
  std::optional<JobAddresses> addresses_;  // The hall's, and then the library's.
  bootstrap::Descriptor file_;             // The machine's control area, those, and any outboxes.
  std::uint64_t control_bytes_ = 0;
  std::optional<GatewayLink> gateway_;
  std::optional<Membership> membership_;
  std::optional<MeetingHall> hall_;
  std::optional<Meeting> hosts_meeting_;
  TearDown tear_down_;
};

}  // namespace shmsim
