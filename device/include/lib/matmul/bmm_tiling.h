#pragma once

#include "adv_api/matmul/bmm_tiling.h"
