// make_float4 and its kin are declared with their types.
#pragma once

#include "simt_api/device_types.h"
