#pragma once

#include "adv_api/matmul/tiling.h"
