// The vector instructions on tensors.
#pragma once

#include "shmsim/ascendc/chip_table/table.h"

namespace shmsim::chip_table {

SHMSIM_INSTRUCTION(Scatter, vector, {k2002, i16 | f16 | b32}, {k3510, i8 | b16 | b32 | i64})

}  // namespace shmsim::chip_table
