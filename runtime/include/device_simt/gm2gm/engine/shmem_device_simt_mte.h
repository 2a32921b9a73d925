// Direct access of SIMT threads to another PE's heap, from GM.
#pragma once

#include "shmsim/shmem/simt.h"

namespace simt {

ACLSHMEM_DEVICE __gm__ void* aclshmem_ptr(__gm__ void* pointer, int pe) {
  return shmsim::shmem::peer_pointer(shmsim::shmem::Engine::mte, pointer, pe);
}

SHMSIM_SIMT_MTE(__gm__)

}  // namespace simt
