// The Ascend C interface.
#pragma once

// Programs count on the vendor's header to bring these along.
#include <algorithm>
#include <cstdint>

#include "adv_api/hccl/hccl.h"
#include "shmsim/ascendc/control.h"
#include "shmsim/ascendc/cross_core.h"
#include "shmsim/ascendc/cube/enhanced_copy.h"
#include "shmsim/ascendc/cube/fixpipe.h"
#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/ascendc/data_copy.h"
#include "shmsim/ascendc/dump.h"
#include "shmsim/ascendc/intrinsics.h"
#include "shmsim/ascendc/layout/layout.h"
#include "shmsim/ascendc/layout_copy.h"
#include "shmsim/ascendc/library.h"
#include "shmsim/ascendc/pipe.h"
#include "shmsim/ascendc/scalar.h"
#include "shmsim/ascendc/scalar_memory.h"
#include "shmsim/ascendc/system.h"
#include "shmsim/ascendc/tensor_list.h"
#include "shmsim/ascendc/tiling.h"
#include "shmsim/ascendc/vector.h"

#if defined(SHMSIM_KERNEL_LANGUAGE) && SHMSIM_ARCH == 3510
#include "shmsim/ascendc/reg.h"
#include "shmsim/simt/ascendc_names.h"
#endif
