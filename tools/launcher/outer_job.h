// The job of `mpirun` or `srun` in which this launcher is one rank.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bootstrap/address.h"

namespace shmsim::launcher {

struct OuterJob {
  std::uint32_t rank;
  std::uint32_t size;
  std::string name;  // The same on every rank, and for no other job on this host.
  const char* rank_variable;
  bool takes_first_status;  // Of the ranks that it reaps; otherwise it combines them all.

  // Drawn from the name, out of 2^37 loopback addresses and ports, so the ranks need not talk.
  bootstrap::Address address() const;

  // For a rank whose PE has only followed another. The outer job kills its ranks when one fails, so
  // this returns once another has ended. That is the cause's, as all followers wait here.
  void let_cause_go_first() const;
};

// Throws UsageError if the variables make no sense, or the ranks are spread over several hosts.
std::optional<OuterJob> find_outer_job();

}  // namespace shmsim::launcher
