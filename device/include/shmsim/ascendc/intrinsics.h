// The calls that the vendor's compiler has built in. The plugin includes this for a file that uses
// them without a header.
#pragma once

#ifdef SHMSIM_KERNEL_LANGUAGE
#include "shmsim/ascendc/control.h"
#include "shmsim/ascendc/cross_core.h"
#include "shmsim/ascendc/intrinsics/cube.h"
#include "shmsim/ascendc/intrinsics/fill.h"
#include "shmsim/ascendc/intrinsics/internals.h"
#include "shmsim/ascendc/intrinsics/scalar.h"
#include "shmsim/ascendc/scalar.h"
#include "shmsim/ascendc/scalar_memory.h"
#include "shmsim/ascendc/system.h"
#if SHMSIM_ARCH == 3510
#include "shmsim/ascendc/intrinsics/registers.h"
#else
#include "shmsim/ascendc/intrinsics/casts.h"
#include "shmsim/ascendc/intrinsics/choices.h"
#include "shmsim/ascendc/intrinsics/copy.h"
#include "shmsim/ascendc/intrinsics/images.h"
#include "shmsim/ascendc/intrinsics/rearrange.h"
#include "shmsim/ascendc/intrinsics/vector.h"
#endif

// Functions on tiles. The marks are for a mode of the compiler that places tiles itself; outside it
// a tile is a pointer.
#define __tf__
#define __in__
#define __out__
#define __cce_get_tile_ptr(tile) (tile)
#endif
