// A short load and its pair of flags are the inner loop of many kernels, and cost far more than
// their bytes. Where a core is plain, these do in few steps what core_issue.cpp comes to.
#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/memory/global_memory.h"
#include "device/order/scheduler.h"

namespace shmsim {
namespace {

// Changing cores every few loads would cost more than the loads.
constexpr Duration kLeadOfLoneLoads = 16 * Scheduler::kQuantum;

// Nobody observes it, its pipes have nothing queued, and no vector function runs.
bool is_plain(const Core& core) {
  return !core.agent().observed() && core.parts().pipes.are_all_free() &&
         !core.parts().on_vector_pipe;
}

// Returns the time at which the scalar unit has handed the work over.
Time issue_plainly(Core& core) {
  CoreParts& parts = core.parts();
  Agent& scalar = core.agent();
  scalar.spend(parts.instruction_time * parts.settle_budget(core.registers()) + parts.issue_time);
  return scalar.now();
}

}  // namespace

__attribute__((flatten)) bool Core::try_short_load(LocalAddress to, std::uint64_t ub_bytes,
                                                   GmRange from) {
  CoreParts& parts = *parts_;
  const Window* window = the<GlobalMemory>().window_at(from.start);
  if (!is_plain(*this) || parts.auto_sync.may_conflict() || !has(Space::ub) ||
      raw(to) > capacity(Space::ub) - ub_bytes || window == nullptr || window->fabric != nullptr ||
      window->device != &device_ || !the<GlobalMemory>().aliases.empty() ||
      !device_.timing().is_one_line(from) || !parts.polls.note_unsuspected(from.start)) {
    return false;
  }
  Agent& loader = agent(Pipe::mte2);
  loader.advance_to(issue_plainly(*this));
  parts.auto_sync.note_load(from, to, ub_bytes);
  const Time start = loader.free_at();
  // Lines that are fetched one at a time cannot fill any path, even if all cores do it.
  the<Scheduler>().pace(start, start == loader.now() ? kLeadOfLoneLoads : Duration{});
  const Charge charge = device_.timing().charge_line_load(from, start);
  Port port(the<GlobalMemory>(), loader, start, charge.done);
  port.read(buffer(Space::ub) + raw(to), from.start, from.bytes);
  loader.occupy(charge.released + (port.done() - charge.done), port.done());
  the<Scheduler>().share_after(charge.released - start);
  return true;
}

// With nothing queued, a flag's gate holds as many sets as its balance says.
void Core::set_flag(Pipe from, Pipe to, EventId id) {
  Flags::Flag* flag = parts_->flags.find(from, to, id);
  if (flag == nullptr || flag->balance != 0 || !is_plain(*this)) {
    return set_flag_in_full(from, to, id);
  }
  Agent& setter = agent(from);
  setter.advance_to(issue_plainly(*this));
  flag->gate.set_alone(setter.now());
  flag->balance = 1;
  flag->last_set = site();
}

void Core::wait_flag(Pipe from, Pipe to, EventId id) {
  Flags::Flag* flag = parts_->flags.find(from, to, id);
  if (flag == nullptr || flag->balance != 1 || !is_plain(*this)) {
    return wait_flag_in_full(from, to, id);
  }
  issue_plainly(*this);
  flag->balance = 0;
  agent(to).advance_to(flag->gate.take_lone_set());
}

}  // namespace shmsim
