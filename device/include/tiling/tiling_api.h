// What host code calls to plan the high-level calls.
#pragma once

// Programs count on the vendor's header to bring these along.
#include <cmath>
#include <map>
#include <set>

#include "adv_api/hccl/hccl_tiling.h"
#include "adv_api/matmul/matmul_tiling.h"
#include "shmsim/ascendc/library/host_tiling.h"
