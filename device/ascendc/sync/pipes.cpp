#include "device/ascendc/sync/pipes.h"

#include <fmt/core.h>

#include <bit>

#include "device/ascendc/core/chip_table.h"
#include "device/core/short_cuts.h"
#include "shmsim/ascendc/sync.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint32_t kMutexes = 32;
constexpr std::uint32_t kUserMutexes = 28;

struct MutexIds {
  std::uint32_t taken = 0;
};

// On a chip without mutexes the vendor's calls are empty, and order nothing.
bool has_mutex(Core& core, std::uint32_t id) {
  if (!chip_table::require(core, chip_table::Mutex)) {
    return false;
  }
  if (id >= kMutexes) {
    core.fail(FindingKind::api_misuse,
              fmt::format("uses mutex {}; a kernel has the ids 0 to {}", id, kUserMutexes - 1));
  }
  return true;
}

[[gnu::noinline]] void set_and_wait(pipe_t from, pipe_t to, std::int32_t id,
                                    const abi::SourceSite* wait) {
  set_pipe_flag(from, to, id);
  Core::current().registers().site = wait;
  wait_pipe_flag(from, to, id);
}

}  // namespace

void fail_no_single_pipe(Core& core) {
  core.fail(FindingKind::api_misuse, "names PIPE_ALL where a single pipe is needed");
}

void set_pipe_flag(pipe_t from, pipe_t to, std::int32_t id) {
  Core& core = Core::current();
  core.set_flag(pipe_of(core, from), pipe_of(core, to), static_cast<EventId>(id));
}

void wait_pipe_flag(pipe_t from, pipe_t to, std::int32_t id) {
  Core& core = Core::current();
  core.wait_flag(pipe_of(core, from), pipe_of(core, to), static_cast<EventId>(id));
}

void order_pipe(pipe_t pipe) {
  Core& core = Core::current();
  if (pipe == PIPE_ALL) {
    core.barrier_all();
  } else {
    core.barrier(pipe_of(core, pipe));
  }
}

void order_scalar_accesses() { Core::current().barrier(Pipe::scalar); }

void lock_mutex(pipe_t pipe, std::uint32_t id) {
  Core& core = Core::current();
  if (has_mutex(core, id)) {
    core.lock(pipe_of(core, pipe), id);
  }
}

void unlock_mutex(pipe_t pipe, std::uint32_t id) {
  Core& core = Core::current();
  if (has_mutex(core, id)) {
    core.unlock(pipe_of(core, pipe), id);
  }
}

std::uint32_t allocate_mutex() {
  Core& core = Core::current();
  std::uint32_t& taken = core.state<MutexIds>().taken;
  const std::uint32_t id = std::countr_one(taken);
  if (id >= kUserMutexes) {
    core.fail(FindingKind::api_misuse,
              fmt::format("allocates a mutex id while it holds all {}; ReleaseMutexID returns one",
                          kUserMutexes));
  }
  taken |= 1U << id;
  return id;
}

void release_mutex(std::uint32_t id) {
  Core& core = Core::current();
  std::uint32_t& taken = core.state<MutexIds>().taken;
  if (id < kMutexes && (taken >> id & 1) != 0) {
    taken &= ~(1U << id);
    return;
  }
  core.report(FindingKind::api_misuse, Gravity::fault,
              [&] { return fmt::format("releases mutex id {}, which it has not allocated", id); });
}

}  // namespace shmsim::ascendc

[[gnu::flatten]] void shmsim_pass_flag(uint32_t from, uint32_t to, int32_t id,
                                       const shmsim::abi::SourceSite* wait) {
  using namespace shmsim;
  Core& core = Core::current();
  if (std::max(from, to) <= PIPE_MTE3 &&
      short_cuts::try_pass_flag(core, static_cast<Pipe>(from), static_cast<Pipe>(to),
                                static_cast<EventId>(id))) [[likely]] {
    core.registers().site = wait;
  } else {
    ascendc::set_and_wait(static_cast<pipe_t>(from), static_cast<pipe_t>(to), id, wait);
  }
}
