// The Ascend C interface.
#pragma once

#include "shmsim/ascendc/tensor.h"
