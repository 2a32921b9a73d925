// Vector operations on tensors.
#pragma once

#include "shmsim/ascendc/vector/arithmetic.h"
#include "shmsim/ascendc/vector/cast.h"
#include "shmsim/ascendc/vector/compare.h"
#include "shmsim/ascendc/vector/fill.h"
#include "shmsim/ascendc/vector/limits.h"
#include "shmsim/ascendc/vector/operators.h"
#include "shmsim/ascendc/vector/rearrange.h"
#include "shmsim/ascendc/vector/reduce.h"
#include "shmsim/ascendc/vector/sort.h"
