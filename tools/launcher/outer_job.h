// The job of `mpirun` or `srun`, or of the user's hand, in which this launcher is one rank.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bootstrap/address.h"

namespace shmsim::launcher {

struct OuterJob {
  std::uint32_t rank;
  std::uint32_t size;
  bootstrap::Address address;  // Where PE 0 listens.

  // The rest is empty by hand.
  std::string name = {};  // The same on every rank, and for no other job on its hosts.
  const char* rank_variable = nullptr;
  bool takes_first_status = false;  // Of the ranks that it reaps; otherwise it combines them all.

  bool has_starter() const { return rank_variable != nullptr; }

  // For a rank whose PE has only followed another. The outer job kills its ranks when one fails, so
  // this returns once another has ended. That is the cause's, as all followers wait here.
  void let_cause_go_first() const;
};

// Throws UsageError if the variables make no sense, or the ranks are spread over several hosts.
std::optional<OuterJob> find_outer_job();

}  // namespace shmsim::launcher
