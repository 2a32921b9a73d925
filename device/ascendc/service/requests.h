// A cube core that serves its vector cores, as the other calls see it. Besides running their Matmul
// calls, it lends them the top of its L1, and makes their copies into that.
#pragma once

#include <cstdint>
#include <functional>

#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {

// Between REGIST_MATMUL_OBJ and the end of its scope.
bool is_client(Core& core);
bool is_server(Core& core);

// Where the part of L1 starts that the clients have; they may only lower it.
std::uint32_t& lent_l1_start(Core& core);

// `stage` puts the data in GM, on this core.
void ask_server_to_copy(Core& core, FunctionRef<void(Operand to)> stage,
                        std::function<void(Operand from)> copy);
void ask_server_to_copy(Core& core, Operand from, std::uint64_t bytes,
                        std::function<void(Operand from)> copy);

// Hands a client's copy into L1 to its server, which calls `copy` with a source in GM. `bytes` is
// the span of the source. Returns false for any other copy.
template <typename Copy>
bool server_copies(Core& core, const Operand& to, const Operand& from, std::uint64_t bytes,
                   Copy copy) {
  if (space_of(core, to.position) != Space::l1 || !is_client(core)) [[likely]] {
    return false;
  }
  ask_server_to_copy(core, from, bytes, copy);
  return true;
}

}  // namespace shmsim::ascendc
