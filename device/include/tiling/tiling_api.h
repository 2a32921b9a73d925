// What host code calls to plan the high-level calls.
#pragma once

#include "adv_api/matmul/matmul_tiling.h"
#include "shmsim/ascendc/library/host_tiling.h"
