// The register interface of dav-3510, for `__simd_vf__` functions.
#pragma once

#include "shmsim/ascendc/reg/arithmetic.h"
#include "shmsim/ascendc/reg/masks.h"
#include "shmsim/ascendc/reg/memory.h"
