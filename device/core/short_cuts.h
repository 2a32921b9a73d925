// A load of one row and its pair of flags are the inner loop of many kernels, and cost far more
// than their bytes. Where a core is plain, these do in few steps what core_issue.cpp comes to.
// Each does nothing and returns false if it cannot.
#pragma once

#include <cstring>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/memory/global_memory.h"
#include "device/order/scheduler.h"
#include "device/timing/row_loads.h"

namespace shmsim::short_cuts {

// Changing cores every few loads would cost more than the loads.
inline constexpr Duration kLeadOfLoneLoads = 16 * Scheduler::kQuantum;

// Nobody observes it, its pipes have nothing queued, and no vector function runs.
inline bool is_plain(const Core& core) {
  return !core.agent().observed() && core.parts().pipes.are_all_free() &&
         !core.parts().on_vector_pipe;
}

// Returns the time at which the scalar unit has handed the work over.
inline Time issue_plainly(Core& core) {
  CoreParts& parts = core.parts();
  Agent& scalar = core.agent();
  scalar.spend(parts.instruction_time * parts.settle_budget(core.registers()) + parts.issue_time);
  return scalar.now();
}

// A set and its wait, with nothing between them. They leave no mark on the flag.
inline bool try_pass_flag(Core& core, Pipe from, Pipe to, EventId id) {
  const Flags::Flag* flag = core.parts().flags.find(from, to, id);
  if (flag == nullptr || flag->balance != 0 || !is_plain(core)) [[unlikely]] {
    return false;
  }
  Agent& setter = core.agent(from);
  setter.advance_to(issue_plainly(core));
  const Time set = setter.now();
  core.agent().spend(core.parts().issue_time);
  core.agent(to).advance_to(set);
  return true;
}

// The rest of a load of more than one L2 line, or of bytes that are written after its start.
void finish_load(Core& core, LocalAddress to, GmRange from, Time start);

// A tensor copy of one row from this device's private GM, into `ub_bytes` of UB. It does what
// `Core::issue` would, without describing the operation. A core that waits for each copy of one L2
// line or less may also run further ahead of the others.
__attribute__((always_inline)) inline bool try_load(Core& core, LocalAddress to,
                                                    std::uint32_t ub_bytes, GmRange from) {
  CoreParts& parts = core.parts();
  const GlobalMemory& memory = the<GlobalMemory>();
  const Window* window = core.device().memory_if_reserved();
  if (!is_plain(core) || parts.auto_sync.may_conflict() ||
      std::max(raw(to), raw(to) + ub_bytes) > core.registers().ub_direct_bytes ||
      window == nullptr || !window->range.contains(from.start) || !memory.aliases.empty() ||
      !parts.polls.note_unsuspected(from.start)) [[unlikely]] {
    return false;
  }
  Agent& loader = core.agent(Pipe::mte2);
  loader.advance_to(issue_plainly(core));
  parts.auto_sync.note_load(from, to, ub_bytes);
  const Time start = loader.free_at();
  RowLoads& loads = core.device().timing().row_loads();
  const bool is_one_line = loads.is_one_line(from);
  // Lines that are fetched one at a time cannot fill any path, even if all cores do it.
  the<Scheduler>().pace(start,
                        is_one_line && start == loader.now() ? kLeadOfLoneLoads : Duration{});
  if (!is_one_line || memory.private_bank().stamps.has_any_after(start)) {
    finish_load(core, to, from, start);
    return true;
  }
  const Charge charge = loads.charge_line(from, start);
  loader.occupy(charge.released, charge.done);
  the<Scheduler>().share_after(charge.released - start);
  std::memcpy(core.buffer(Space::ub) + raw(to),
              window->backing + (from.start - window->range.start), from.bytes);
  return true;
}

}  // namespace shmsim::short_cuts
