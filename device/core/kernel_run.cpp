#include "device/core/kernel_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/order/chaos.h"
#include "device/order/observer.h"
#include "device/order/parking.h"
#include "device/order/scheduler.h"

namespace shmsim {

KernelRun::KernelRun(Agent& stream, const Launch& launch)
    : stream_(stream),
      launch_(launch),
      pool_(stream.device()->cores()),
      shape_(BlockShape::of(launch.kernel->type)) {}

std::uint32_t KernelRun::count_of(CoreType type) const {
  if (type == CoreType::vector) {
    return launch_.blocks() * shape_.vector;
  }
  return (type == CoreType::unified) == shape_.unified ? launch_.blocks() * shape_.cube : 0;
}

Core* KernelRun::resident(CoreName name) const {
  const auto found = residents_.find(name);
  return found != residents_.end() ? found->second : nullptr;
}

bool KernelRun::has_started(CoreName name) const {
  return name.index < blocks_started_ * (name.type == CoreType::vector ? shape_.vector : 1);
}

std::optional<KernelFault> KernelRun::run() {
  const DeviceTiming& timing = stream_.device()->timing();
  announce(&Observer::on_kernel_begin, stream_, launch_);
  stream_.spend(timing.overhead(Overhead::kernel_start));
  the<Pacer>().keep_in_step(stream_.now(), false);
  bool interrupted = false;
  try {
    run_blocks();
  } catch (const Interrupted&) {
    interrupted = true;
    stop_residents(nullptr);
  }
  for (const auto& [core, end] : last_ends_) {
    stream_.follow(end, Edge::drain, launch_.site);
  }
  the<Pacer>().keep_in_step(stream_.now(), true);
  announce(&Observer::on_kernel_end, stream_, launch_);
  if (interrupted) {
    throw Interrupted{};
  }
  return fault_;
}

void KernelRun::run_blocks() {
  const DeviceTiming& timing = stream_.device()->timing();
  if ((launch_.kernel->flags & abi::kStartTogether) != 0) {
    wait_for_room(std::min(launch_.blocks(), pool_.most(shape_)));
  }
  launched_ = stream_.mark();
  for (Time time = launched_.time; blocks_started_ < launch_.blocks();) {
    wait_for_room(1);
    if (fault_) {
      break;
    }
    start_block(time);
    const std::uint32_t new_cores =
        blocks_started_ <= pool_.most(shape_) ? shape_.cube + shape_.vector : 0;
    time +=
        timing.overhead(Overhead::block_start) + new_cores * timing.overhead(Overhead::first_use);
  }
  const auto words = [&] { return fmt::format("waiting for kernel {} to end", launch_.name()); };
  ended_.wait(stream_, {launch_.site, words, true}, [&] { return residents_.empty(); });
}

void KernelRun::wait_for_room(std::uint32_t blocks) {
  const auto words = [&] {
    return fmt::format(
        "waiting for free cores: blocks {}-{} of {} never got one, as the chip holds "
        "only {} such blocks at a time",
        blocks_started_, launch_.blocks() - 1, launch_.name(), pool_.most(shape_));
  };
  pool_.freed().wait(stream_, {launch_.site, words, true},
                     [&] { return fault_ || pool_.has_room(shape_, blocks); });
}

void KernelRun::start_block(Time time) {
  std::uint32_t sub_block = 0;
  for (Core* core : pool_.take(shape_, time)) {
    const bool is_vector = core->type() == CoreType::vector;
    core->assign(launch_, blocks_started_, is_vector ? sub_block++ : 0,
                 is_vector ? shape_.vector : 1);
    residents_.emplace_hint(residents_.end(), CoreName::of(*core), core);
    Chaos& chaos = the<Chaos>();
    const Time start = std::max(time, core->agent().now()) + chaos.short_delay() +
                       stream_.device()->timing().overhead(Overhead::core_start);
    core->parts().run = this;
    core->parts().fiber =
        &the<Scheduler>().spawn(core->agent(), start, [this, core] { run_on(*core); }, core);
  }
  ++blocks_started_;
}

void KernelRun::run_on(Core& core) {
  core.agent().follow(launched_, Edge::issue, launch_.site);
  core.agent().advance_to(core.parts().fiber->time);
  core.begin_block();
  const abi::Kernel& kernel = *launch_.kernel;
  if (const abi::KernelEntry entry =
          core.type() == CoreType::cube ? kernel.cube_entry : kernel.vector_entry) {
    entry(launch_.arguments.data());
  }
  core.end_block();
  retire(core);
}

void KernelRun::retire(Core& core) {
  last_ends_[core.agent().id()] = core.agent().mark();
  // It is mostly among the first, where a binary search would mispredict each step.
  residents_.erase(
      std::ranges::find(residents_, &core, [](const auto& each) { return each.second; }));
  core.forget_block();
  pool_.give_back(core);
  if (residents_.empty()) {
    ended_.notify(core.agent().now());
  }
}

void KernelRun::stop_residents(const Core* running) {
  while (!residents_.empty()) {
    Core& stopped = *residents_.begin()->second;
    if (&stopped != running) {
      the<Parking>().abandon(*stopped.parts().fiber);
    }
    retire(stopped);
  }
}

void KernelRun::trap(Core& core, std::string message) {
  fault_ = {core.type(), std::move(message)};
  Fiber& own_fiber = *core.parts().fiber;
  stop_residents(&core);
  the<Parking>().abandon(own_fiber);
  std::abort();  // An abandoned fiber is never resumed.
}

std::optional<KernelFault> run_kernel(Agent& stream, const Launch& launch) {
  return KernelRun(stream, launch).run();
}

}  // namespace shmsim
