// What compiled code, and a thread that gives up its CPU, tell the checker and the turns.
#include <sched.h>

#include "device/core/core.h"
#include "device/host/host.h"
#include "interposed/next_definition.h"
#include "interposed/thread_notes.h"
#include "observers/checker/checker.h"

bool shmsim_watched = false;

namespace shmsim {
namespace {

std::unique_ptr<Observer> switch_hooks_on(const Settings& settings) {
  shmsim_watched = settings.check || settings.takes_turns();
  return nullptr;
}

// After the checker, by its name.
[[maybe_unused]] const bool kHooksAreRegistered = register_observer("hooks", switch_hooks_on);

}  // namespace
}  // namespace shmsim

using shmsim::checker::ThreadOrder;

void shmsim_derive_pointer(const void* base, const void* pointer) {
  if (ThreadOrder::active() != nullptr) {
    shmsim::checker::Checker::running().memory().note_derivation(
        shmsim::Core::current().site(), reinterpret_cast<std::uintptr_t>(base),
        reinterpret_cast<std::uintptr_t>(pointer));
  }
}

void shmsim_host_access(const void* address, uint64_t bytes, uint32_t flags) {
  const bool signals = (flags & shmsim::abi::kHostSignals) != 0;
  const bool writes = (flags & shmsim::abi::kHostWrites) != 0;
  thread_local const void* t_last_looked_at = nullptr;
  if (signals && !writes && std::exchange(t_last_looked_at, address) == address) {
    shmsim::note_spin(shmsim::Spin::look);
  }
  const void* caller = SHMSIM_CALLER;
  shmsim::checker::note(caller, [&](ThreadOrder& order) {
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    shmsim::checker::PinnedAccesses& pinned = order.activity().pinned;
    if (!signals) {
      pinned.add(shmsim::Site::returning_to(caller), {start, start + bytes}, writes);
    } else if (pinned.region_at(start).is_pinned) {
      shmsim::checker::PinnedBlocks::all().carry_signals = true;
    }
  });
}

uint32_t shmsim_host_is_pinned(const void* address) {
  bool is_pinned = false;
  shmsim::checker::note(SHMSIM_CALLER, [&](ThreadOrder& order) {
    is_pinned =
        order.activity().pinned.region_at(reinterpret_cast<std::uintptr_t>(address)).is_pinned;
  });
  return is_pinned ? 1 : 0;
}

void shmsim_host_release(const void* object) {
  shmsim::checker::note_release(SHMSIM_CALLER, object);
}

void shmsim_host_acquire(const void* object) {
  shmsim::checker::note_acquire(SHMSIM_CALLER, object);
}

// The call that a loop starts with may be the one that starts the checker.
void shmsim_host_polls(int32_t step) {
  shmsim::checker::note(SHMSIM_CALLER, [&](ThreadOrder& order) {
    order.activity().polls = std::max(order.activity().polls + step, 0);
  });
}

extern "C" int sched_yield() noexcept {
  if (shmsim_watched && shmsim::is_programs_code(SHMSIM_CALLER)) {
    shmsim::note_spin(shmsim::Spin::yield);
  }
  return SHMSIM_NEXT(sched_yield)();
}
