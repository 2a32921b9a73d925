// One word from rank 0 to all ranks of an mpirun, through the interface that it offers to MPI.
//
// Both calls are collective, call `say` on rank 0 alone, and leave the interface usable for the
// program's own MPI. They throw std::runtime_error.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace shmsim::launcher {

using Say = std::function<std::string()>;  // No blank and no equals sign.

// For Open MPI, with the host's libpmix.
std::string broadcast_by_pmix(std::uint32_t rank, const Say& say);

// For MPICH, in the wire protocol of PMI-1 on the socket PMI_FD.
std::string broadcast_by_pmi(std::uint32_t rank, const Say& say);

}  // namespace shmsim::launcher
