// The high-level calls of the vector unit.
#pragma once

#include "shmsim/ascendc/library/arrange.h"
#include "shmsim/ascendc/library/functions.h"
#include "shmsim/ascendc/library/normalization.h"
#include "shmsim/ascendc/library/quantize.h"
#include "shmsim/ascendc/library/reduce.h"
#include "shmsim/ascendc/library/softmax.h"
#include "shmsim/ascendc/library/sort.h"
