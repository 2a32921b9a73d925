// What the barriers of kernels and of streams share.
#pragma once

#include "runtime/aclshmem/instance/instance.h"

namespace shmsim::shmem {

// For the barriers that poll their peers' memory, and so cannot span servers.
void meet_directly(Instance& instance, Team& team, const Attendee& attendee);

// A sync by RDMA, or a barrier that first completes this PE's RDMA to the members.
void meet_by_rdma(Instance& instance, Team& team, const Attendee& attendee, bool completes);

}  // namespace shmsim::shmem
