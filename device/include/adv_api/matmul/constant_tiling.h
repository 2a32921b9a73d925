#pragma once

#include "shmsim/ascendc/matmul/constant_tiling.h"
