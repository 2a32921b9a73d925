// What host code calls to plan the high-level calls.
#pragma once

#include "shmsim/ascendc/library/host_tiling.h"
