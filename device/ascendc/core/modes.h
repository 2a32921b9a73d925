// Settings of a core that its copies take with them as they are issued.
#pragma once

#include <array>

#include "shmsim/ascendc/data_copy.h"

namespace shmsim::ascendc {

// Two loops round every copy between GM and UB, by DataCopyMVType.
struct LoopModes {
  std::array<LoopModeParams, 2> by_direction = {{{1, 1}, {1, 1}}};
};

}  // namespace shmsim::ascendc
