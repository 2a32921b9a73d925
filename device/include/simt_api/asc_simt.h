// The SIMT interface. The 16-bit and 8-bit floats have headers of their own.
#pragma once

#include "simt_api/common_functions.h"
#include "simt_api/device_functions.h"
#include "simt_api/math_functions.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_time.h"
