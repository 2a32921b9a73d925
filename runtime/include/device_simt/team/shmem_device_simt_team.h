// The job, as a SIMT thread sees it.
#pragma once

#include "shmsim/shmem/calls.h"

namespace simt {

ACLSHMEM_DEVICE int aclshmem_my_pe() { return shmsim::shmem::my_pe(); }
ACLSHMEM_DEVICE int aclshmem_n_pes() { return shmsim::shmem::pe_count(); }

}  // namespace simt
