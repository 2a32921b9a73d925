// The job of `mpirun` or `srun`, or of the user's hand, in which this launcher is one rank.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bootstrap/address.h"
#include "bootstrap/descriptor.h"

namespace shmsim::launcher {

struct OuterJob {
  OuterJob(std::uint32_t rank, std::uint32_t size, const bootstrap::Address& address);

  bool has_starter() const { return rank_variable != nullptr; }
  bool may_span_hosts() const { return !address.means_loopback(); }

  // For a rank whose PE has only followed another. The outer job kills its ranks when one fails, so
  // this returns once another has ended. That is the cause's, as all followers wait here.
  void let_cause_go_first() const;

  std::uint32_t rank;
  std::uint32_t size;
  bootstrap::Address address;  // Where PE 0 listens.
  std::uint16_t store_port;    // Of PyTorch, on the same host.
  std::vector<bootstrap::Descriptor> reserved_ports;

  // The rest is empty by hand.
  std::string name;  // The same on every rank, and for no other job on its hosts.
  const char* rank_variable = nullptr;
  bool takes_first_status = false;  // Of the ranks that it reaps; otherwise it combines them all.
};

// Unless the user has given the address, ranks on several hosts agree on it here, and those of
// mpirun also on a secret, which this puts in the environment. Throws UsageError if the variables
// make no sense.
std::optional<OuterJob> find_outer_job(const std::optional<bootstrap::Address>& given);

}  // namespace shmsim::launcher
