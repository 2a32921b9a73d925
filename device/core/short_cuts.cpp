#include "device/core/short_cuts.h"

namespace shmsim {

__attribute__((flatten)) void short_cuts::finish_load(Core& core, LocalAddress to, GmRange from,
                                                      Time start) {
  Agent& loader = core.agent(Pipe::mte2);
  const Charge charge = core.device().timing().row_loads().charge(from, start, seat_of(core));
  Port port(the<GlobalMemory>(), loader, start, charge.done);
  port.read(core.buffer(Space::ub) + raw(to), from.start, from.bytes);
  loader.occupy(charge.released + (port.done() - charge.done), port.done());
  the<Scheduler>().share_after(charge.released - start);
}

// With nothing queued, a flag's gate holds as many sets as its balance says.
void Core::set_flag(Pipe from, Pipe to, EventId id) {
  Flags::Flag* flag = parts_->flags.find(from, to, id);
  if (flag == nullptr || flag->balance != 0 || !short_cuts::is_plain(*this)) [[unlikely]] {
    return set_flag_in_full(from, to, id);
  }
  Agent& setter = agent(from);
  setter.advance_to(short_cuts::issue_plainly(*this));
  flag->lone_set = setter.now();
  flag->balance = 1;
  flag->last_set = site();
}

void Core::wait_flag(Pipe from, Pipe to, EventId id) {
  Flags::Flag* flag = parts_->flags.find(from, to, id);
  if (flag == nullptr || !flag->lone_set || !short_cuts::is_plain(*this)) [[unlikely]] {
    return wait_flag_in_full(from, to, id);
  }
  short_cuts::issue_plainly(*this);
  flag->balance = 0;
  agent(to).advance_to(*flag->lone_set);
  flag->lone_set.reset();
}

}  // namespace shmsim
