// The transfers of SIMT threads, which are work of the vector pipe and use no engine.
#include "runtime/aclshmem/kernel/route.h"

namespace shmsim::shmem {

void copy_by_threads(const Transfer& transfer) {
  const Caller caller;
  const auto route = find_route(caller, Engine::mte, transfer);
  if (!route) {
    return;
  }
  const ascendc::RowCopy copy = {caller.call().name, route->to, route->from, route->row_bytes};
  Operation operation(copy.name, Pipe::vector);
  operation.reads(copy.from.place.space, copy.source()).writes(copy.to.place.space, copy.target());
  if (transfer.to.in_ub || transfer.from.in_ub) {
    caller.core().issue(operation, copy);
    return;
  }
  caller.core().issue(operation, [to = route->target(), from = route->source()](Port& port) {
    port.copy(to.start, from.start, to.bytes);
  });
}

void* word_for_thread(Direction direction, const void* symmetric, uint32_t bytes, int pe) {
  const Caller caller;
  return to_pointer(caller.on_peer(caller.peer(pe), {gm_address(symmetric), bytes},
                                   direction == Direction::put ? "destination" : "source"));
}

}  // namespace shmsim::shmem
