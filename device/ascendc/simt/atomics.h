#pragma once

#include "device/ascendc/core/atomic.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {

// None unless the update is a sum, a maximum or a minimum.
ascendc::AtomicKind arithmetic_of(Update kind);

}  // namespace shmsim::simt
