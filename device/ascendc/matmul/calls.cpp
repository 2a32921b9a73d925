#include "shmsim/ascendc/matmul/calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "device/ascendc/queue/pipe_state.h"
#include "device/ascendc/service/requests.h"
#include "device/ascendc/sync/pipes.h"

namespace shmsim::ascendc::matmul {
namespace {

// Queues take the locks from here on, but only on vector cores.
constexpr std::uint32_t kFirstLock = 32;

struct LastUser {
  const void* user = nullptr;
};

}  // namespace

void refuse(const char* text, std::int64_t first, std::int64_t second) {
  Core::current().fail(FindingKind::api_misuse, fmt::format(fmt::runtime(text), first, second));
}

void complain(const char* text, std::int64_t first, std::int64_t second) {
  Core::current().report(FindingKind::api_misuse, Gravity::fault,
                         [&] { return fmt::format(fmt::runtime(text), first, second); });
}

void order(pipe_t before, pipe_t after) {
  Core& core = Core::current();
  core.order(pipe_of(core, before), pipe_of(core, after));
}

void take(pipe_t pipe, Lock lock) {
  Core& core = Core::current();
  core.lock(pipe_of(core, pipe), kFirstLock + raw(lock));
}

void give(pipe_t pipe, Lock lock) {
  Core& core = Core::current();
  core.unlock(pipe_of(core, pipe), kFirstLock + raw(lock));
}

Region shared_l1(std::uint32_t bytes) {
  Core& core = Core::current();
  PipeState& pipe = current_pipe_state(core);
  Region& shared = pipe.matmul_l1;
  Region free = untaken_region(AscendC::TPosition::A1);
  if (is_server(core) && shared.bytes == 0) {
    return {free.start, std::clamp(lent_l1_start(core), free.start, free.end()) - free.start};
  }
  if (shared.end() == free.start) {
    free = {shared.start, shared.bytes + free.bytes};
  }
  if (const std::uint32_t granted = std::min(bytes, free.bytes); granted > shared.bytes) {
    shared = {free.start, granted};
    pipe.next[raw(Space::l1)] = core.state<GivenOut>().ends[raw(Space::l1)] = shared.end();
  }
  return shared;
}

bool claim_buffers(const void* user) {
  return std::exchange(Core::current().state<LastUser>().user, user) != user;
}

}  // namespace shmsim::ascendc::matmul
