// The variables that torchrun sets, from which torch.distributed learns its rank and its peers.
#pragma once

#include <cstdint>

#include "bootstrap/endpoint.h"
#include "tools/launcher/job.h"

namespace shmsim::launcher {

// It sets them in this process's environment, for the PEs to inherit.
class RankVariables {
 public:
  explicit RankVariables(const JobPlan& plan);
  void export_for(std::uint32_t pe) const;

 private:
  std::uint32_t pes_;
  std::uint32_t pes_per_server_;
  bootstrap::ReservedPort store_port_;
};

}  // namespace shmsim::launcher
