#pragma once

#include "adv_api/matmul/matmul_tiling_base.h"
