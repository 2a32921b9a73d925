// Both calls wait for this core's pipes, then write back and empty its scalar cache. They cover
// neither other cores nor SDMA, RDMA or UDMA.
#pragma once

#include "shmsim/shmem/calls.h"

ACLSHMEM_DEVICE void aclshmem_quiet() { shmsim::shmem::quiet(); }
ACLSHMEM_DEVICE void aclshmem_fence() { shmsim::shmem::quiet(); }
