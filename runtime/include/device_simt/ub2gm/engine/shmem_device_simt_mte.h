// Direct access of SIMT threads to another PE's heap, from UB.
#pragma once

#include "shmsim/shmem/simt.h"

namespace simt {

SHMSIM_SIMT_MTE(__ubuf__)

}  // namespace simt
