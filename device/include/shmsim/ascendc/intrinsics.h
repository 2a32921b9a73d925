// The calls that the vendor's compiler has built in.
#pragma once

#ifdef SHMSIM_KERNEL_LANGUAGE
#include "shmsim/ascendc/intrinsics/cube.h"
#include "shmsim/ascendc/intrinsics/fill.h"
#include "shmsim/ascendc/intrinsics/internals.h"
#include "shmsim/ascendc/intrinsics/scalar.h"
#if SHMSIM_ARCH == 3510
#include "shmsim/ascendc/intrinsics/registers.h"
#else
#include "shmsim/ascendc/intrinsics/copy.h"
#include "shmsim/ascendc/intrinsics/vector.h"
#endif
#endif
