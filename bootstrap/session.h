// One PE's membership of a job, from the rendezvous to the orderly leave.
//
// PE 0 runs a hub on TCP, and every PE, PE 0 included, is its client. Joining starts threads that
// never act for the program. Calls block, come from one thread at a time, and throw Error. All but
// watch_peers and the const ones are collective. In a forked child a session is inert: it may only
// be destroyed.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "bootstrap/address.h"
#include "bootstrap/descriptor.h"
#include "bootstrap/error.h"
#include "bootstrap/tls.h"
#include "bootstrap/unique_id.h"

namespace shmsim::bootstrap {

struct AtAddress {
  Address address;
  int bound_socket = -1;  // On PE 0, a socket already bound there. It stays the caller's.
};

struct ThroughMpi {
  // An `MPI_Comm*` of Open MPI or MPICH; null for the world. MPI is started if need be, and is then
  // finalized when the process exits.
  const void* communicator = nullptr;
};

using MeetingPoint = std::variant<AtAddress, UniqueId, ThroughMpi>;

// Something that every PE must give alike, such as {"local_mem_size", "1073741824"}.
struct Term {
  std::string name;
  std::string value;
  bool only_across_hosts = false;  // The PEs of PE 0's host may differ from it.
};

struct Member {
  std::uint32_t pe = 0;  // Less than `pes`.
  std::uint32_t pes = 1;
  std::vector<Term> terms = {};
  std::chrono::milliseconds join_timeout = std::chrono::seconds(120);
  std::chrono::milliseconds control_timeout = std::chrono::seconds(120);  // Of each later call.
  std::chrono::milliseconds host_timeout = std::chrono::seconds(10);      // Of a silent link.
  // If set, a job that has a secret, and so may span hosts, meets over TLS. It may throw Error.
  std::function<TlsOptions()> tls = {};
};

// Processes that can share memory and watch each other. A container counts as a host.
struct HostOfJob {
  std::string name;
  std::uint64_t identity;
  std::uint32_t first_pe;
};

class Session {
 public:
  static constexpr std::size_t kMaxBlobBytes = 1536;  // Those of 16,384 PEs fit one reply.

  // Returns once all PEs have joined and agree on the terms.
  Session(const MeetingPoint& where, const Member& member);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();  // Does not wait. Without leave, the peers' calls fail with Cause::peer_gone.

  // In the order of their first PEs, so PE 0's is first.
  const std::vector<HostOfJob>& hosts() const;
  std::uint32_t host_of(std::uint32_t pe) const;  // An index of those.
  // This host's address on the connection to the hub, as a literal. On PE 0's host it is the one at
  // which the others have reached that.
  std::string own_ip() const;

  // Each PE's blob, in the order of their numbers.
  std::vector<std::string> all_gather(std::string_view blob);
  void barrier();

  // Each host's first PE gives an open file, which stays its own; the others' argument is ignored.
  // Every PE gets a descriptor of its host's file. Only this job's processes, of this user, can
  // receive it.
  Descriptor share(int file);

  // From now on `ended` is called once for each peer on this host whose process ends, or has ended,
  // without leaving, whichever PEs remain: by this call, or later on a thread of the session. No
  // call is running or will start once an empty function has replaced it, leave has returned, or
  // the session is destroyed.
  void watch_peers(std::function<void(std::uint32_t pe)> ended);

  // A last barrier. When it returns on any PE, the port is free for the next job.
  void leave();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace shmsim::bootstrap
