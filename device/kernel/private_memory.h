// Memory that belongs to one running block and is neither GM nor one of the core's buffers: its
// stack and its block-local variables.
#pragma once

namespace shmsim {

bool is_private(const void* address);

}  // namespace shmsim
