// The calls that the hosts of all PEs make together, and what is said when they differ.
#pragma once

#include "runtime/aclshmem/instance/instance.h"

namespace shmsim::shmem {

// Meets the other hosts. Returns false, having reported it, if they differ in the details; ends the
// run if they came for different kinds of call.
bool agree_with_peers(Host& host, Instance& instance, const Errand& errand);

}  // namespace shmsim::shmem
