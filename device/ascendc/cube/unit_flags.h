// The full-or-empty bit of each 512 bytes of L0C, by which Mmad and Fixpipe order themselves.
//
// The bits are kept as the calls are issued. A wait is modelled as one for all earlier work of the
// other pipe, so the two never overlap on one result as they do on a card.
#pragma once

#include <cstdint>

#include "device/core/core.h"

namespace shmsim::ascendc {

// Call these before the operation is issued. A flag of 0 does nothing; 3 flips the bits.
void await_empty_units(Core& core, const Extent& written, std::uint8_t flag);
void await_full_units(Core& core, const Extent& read, std::uint8_t flag);
void clear_unit_flags(Core& core);

}  // namespace shmsim::ascendc
