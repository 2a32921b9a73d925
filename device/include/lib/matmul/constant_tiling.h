#pragma once

#include "adv_api/matmul/constant_tiling.h"
