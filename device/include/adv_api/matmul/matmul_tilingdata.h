#pragma once

#include "shmsim/ascendc/matmul/host_tiling.h"
