#include "device/core/vector_function.h"

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/memory/global_memory.h"
#include "device/order/scheduler.h"

shmsim::abi::ThreadAccess shmsim_thread_access{};

namespace shmsim {
namespace {

Warps& warps_of(Core& core) {
  std::optional<Warps>& warps = core.parts().warps;
  return warps ? *warps
               : warps.emplace(core.chip(), core.device().timing().memory(), seat_of(core));
}

void occupy_vector_pipe(Core& core, Work work, const Charge& charge) {
  Agent& pipe = core.agent(Pipe::vector);
  if (charge.done > pipe.free_at()) {
    Operation operation(core.parts().on_vector_pipe->name, Pipe::vector, work);
    operation.site = core.site();
    apply_announced(pipe, operation, charge, pipe.free_at(), [](Port&) {});
  }
}

}  // namespace

CoreSeat seat_of(const Core& core) {
  return static_cast<CoreSeat>(core.physical_index() +
                               (core.type() == CoreType::vector ? core.chip().cube_cores : 0));
}

RegisterPipeline* register_pipeline_of(Core& core) {
  return core.parts().on_vector_pipe ? &core.parts().register_pipeline : nullptr;
}

bool charge_register_instructions(Core& core) {
  CoreParts::VectorFunction& function = *core.parts().on_vector_pipe;
  const Duration elapsed =
      core.chip().figures->compute.vector_start + core.parts().register_pipeline.elapsed();
  const Duration fresh = elapsed - std::exchange(function.charged, elapsed);
  const Time end = core.agent(Pipe::vector).free_at() + fresh;
  occupy_vector_pipe(core, {function.work, static_cast<std::uint64_t>(fresh / core.chip().cycle)},
                     {end, end});
  return fresh != Duration{};
}

bool is_private_gm_of(const Core& core, GmRange range) {
  const Window* window = the<GlobalMemory>().window_at(range.start);
  return window != nullptr && window->fabric == nullptr && window->device == &core.device() &&
         window->backing == to_pointer(window->range.start) &&
         range.bytes <= window->range.end() - range.start &&
         std::ranges::none_of(the<GlobalMemory>().aliases,
                              [&](const auto& alias) { return alias.range.overlaps(range); });
}

ThreadMeter::ThreadMeter(Core& core, std::uint32_t threads) : core_(core), warps_(warps_of(core)) {
  warps_.start(threads, core.chip().capacity(Space::ub) - core.capacity(Space::ub));
  the<Scheduler>().pace(core.now());
  core.parts().on_vector_pipe->threads = this;
}

// Each lane starts with the same budget, so lanes that run the same code give way at the same
// place.
void ThreadMeter::enter_thread(std::uint32_t thread) {
  warp_ = thread / kWarpLanes;
  ub_samples_left_ = ub_samples_in(warp_);
  warps_.log().enter_lane(thread % kWarpLanes);
  core_.parts().refresh_hooks();
}

void ThreadMeter::leave_thread() {
  warps_.log().leave_lane();
  ub_samples_left_ = 0;
}

void ThreadMeter::leave_warp() { warps_.close_log(warp_, core_.agent(Pipe::vector).free_at()); }

void ThreadMeter::note(const Access& access) {
  const abi::CoreRegisters& registers = core_.registers();
  warps_.log().note({registers.site, registers.callers, access.space, access.mode,
                     shmsim_thread_access, access.home, access.extent.start,
                     access.extent.row_bytes});
}

void ThreadMeter::note_in_ub(AccessMode mode, LocalAddress address, std::uint64_t bytes) {
  if (mode != AccessMode::atomic) {
    if (!samples_ub()) {
      return;
    }
    if (--ub_samples_left_ == 0) {
      core_.parts().refresh_ub_hooks();
    }
  }
  note({Extent::contiguous(raw(address), bytes), Space::ub, mode, false, {}, nullptr, false});
}

void ThreadMeter::charge(FunctionRef<void(Time)> pause) {
  occupy_vector_pipe(core_, {WorkKind::simt},
                     warps_.charge(core_.agent(Pipe::vector).free_at(), pause));
}

void ThreadMeter::charge() {
  const auto pause = [](Time time) {
    the<Scheduler>().forgo_lead();
    the<Scheduler>().pace(time);
  };
  charge(pause);
  pause(core_.agent(Pipe::vector).free_at());
}

void ThreadMeter::charge_running_thread() {
  warps_.log().leave_lane();
  leave_warp();
  charge([](Time) {});
}

}  // namespace shmsim

// Code that threads share with the scalar unit counts its steps there too.
void shmsim_note_step(shmsim::abi::ThreadStep* step) {
  if (shmsim::Core::current().parts().threads() != nullptr) {
    shmsim::WarpLog::note_step(*step);
  } else {
    step->runs = step->turn_bits = 0;
  }
}

void shmsim_note_loop_move(shmsim::abi::LoopMove move) {
  if (shmsim::ThreadMeter* threads = shmsim::Core::current().parts().threads()) {
    threads->note(move);
  }
}
