// One of the vendor's names for a part of AscendC::Std.
#pragma once

#include "shmsim/ascendc/traits.h"
