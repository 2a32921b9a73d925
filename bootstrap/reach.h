// Whether the processes that were started with this one are on other hosts, and how those reach it.
#pragma once

#include "bootstrap/address.h"

namespace shmsim::bootstrap {

inline constexpr const char* kInterfaceVariable = "SHMEM_UID_SOCK_IFNAME";

// By the variables of `shmsim run`, or else of torchrun, mpirun or srun.
bool started_on_several_hosts();

// An address of this host, with port 0: that of SHMEM_UID_SOCK_IFNAME; or else the one from which
// it reaches PE 0 of the launcher or MASTER_ADDR, that of its name, that of its default route, or
// any. Throws Error if it has only loopback.
Address outward_address();

}  // namespace shmsim::bootstrap
