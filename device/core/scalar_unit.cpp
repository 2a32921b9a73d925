// A core's loads, stores and cache maintenance, and the hooks through which compiled code asks for
// them. Inside a vector function the same accesses are the vector pipe's.
#include <fmt/core.h>

#include <cstring>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/core/usable_ub.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/order/scheduler.h"

namespace shmsim {
namespace {

Pipe acting_pipe(const Core& core) {
  return core.parts().on_vector_pipe ? Pipe::vector : Pipe::scalar;
}

void describe_access(Operation& operation, const Core& core, Space space, AccessMode mode,
                     std::uint64_t start, std::uint64_t bytes, ScalarAccess how) {
  operation.touch(space, mode, Extent::contiguous(start, bytes), how.loose);
  operation.site = core.site();
  operation.via_tensor = how.via_tensor;
  operation.signals = how.signals;
  operation.stages = how.stages;
  operation.sums = how.sums;
  operation.deciding = core.registers().deciding != 0 && mode != AccessMode::write;
  operation.spins = operation.deciding && core.registers().deciding == abi::kSpins;
}

void synchronise_automatically(Core& core, Space space, std::uint64_t start, std::uint64_t bytes,
                               bool writes) {
  CoreParts& parts = core.parts();
  if (!parts.auto_sync_on || parts.on_vector_pipe) {
    return;
  }
  for (const Pipe pipe : AutoSync::kPipes) {
    if (parts.auto_sync.note_scalar(pipe, space, start, bytes, writes)) {
      core.order(pipe, Pipe::scalar);
    }
  }
}

// `cached` carries the access out through the scalar cache, `direct` without it.
void access_gm(Core& core, const char* name, AccessMode mode, GmRange range, ScalarAccess how,
               const void* value, FunctionRef<void(Operation&)> cached, EffectRef direct) {
  if (range.bytes == 0) {
    return;
  }
  range.start = the<GlobalMemory>().unaliased(range.start);
  if (how.via_tensor) {
    synchronise_automatically(core, Space::gm, raw(range.start), range.bytes,
                              mode != AccessMode::read);
  }
  Operation operation(name, acting_pipe(core));
  describe_access(operation, core, Space::gm, mode, raw(range.start), range.bytes, how);
  operation.value = value;
  Agent& agent = core.agent(operation.pipe);
  find_homes(agent, operation);
  if (operation.pipe == Pipe::vector) {
    // Not through perform, which could let another core run in the middle of a thread.
    if (ThreadMeter* threads = core.parts().threads()) {
      // What a thread tells a peer must not arrive before the work that it tells of.
      if (mode != AccessMode::read && how.signals) {
        threads->charge_running_thread();
      }
      threads->note(operation.accesses()[0]);
    }
    const Time start = agent.free_at();
    apply_announced(agent, operation, {start, start}, start, direct);
    return;
  }
  the<Scheduler>().pace(core.now());
  if (how.bypass_cache) {
    perform(agent, core.device(), operation, direct);
    agent.advance_to(agent.now());
  } else {
    operation.cached = true;
    cached(operation);
  }
}

template <typename Effect>
void access_ub(Core& core, const char* name, AccessMode mode, LocalAddress address,
               std::uint64_t bytes, ScalarAccess how, Effect effect) {
  const std::uint64_t capacity = core.capacity(Space::ub);
  if ((bytes > capacity || raw(address) > capacity - bytes) &&
      !core.enters_reserved_ub(Space::ub, raw(address), raw(address) + bytes)) [[unlikely]] {
    core.fail(FindingKind::out_of_bounds,
              fmt::format("{} {} bytes at offset {} of UB, but UB has only {} bytes{}",
                          mode == AccessMode::read ? "reads" : "writes", bytes,
                          static_cast<std::int64_t>(raw(address)), capacity,
                          who_has_the_other_ub(core.chip(), *core.launch().kernel)));
  }
  Agent& agent = core.agent(acting_pipe(core));
  if (how.via_tensor) {
    synchronise_automatically(core, Space::ub, raw(address), bytes, mode != AccessMode::read);
    // Compiled code counts its other accesses as instructions, whether or not they come here.
    if (!core.parts().on_vector_pipe) {
      agent.spend(core.device().timing().overhead(Overhead::ub_access));
    }
  }
  // An atomic in UB comes as a load and a store that both signal.
  if (ThreadMeter* threads = core.parts().threads();
      threads && !(how.signals && mode == AccessMode::read)) {
    threads->note_in_ub(how.signals ? AccessMode::atomic : mode, address, bytes);
  }
  std::byte* data = core.buffer(Space::ub) + raw(address);
  if (!agent.observed() && !core.parts().polls.is_probing()) [[likely]] {
    effect(data);
    return;
  }
  Operation operation(name, acting_pipe(core));
  describe_access(operation, core, Space::ub, mode, raw(address), bytes, how);
  apply_announced(agent, operation, {agent.free_at(), agent.now()}, agent.now(),
                  [&](Port&) { effect(data); });
}

ScalarAccess how_of(std::uint32_t flags) {
  return {.via_tensor = (flags & abi::kViaTensor) != 0,
          .bypass_cache = (flags & abi::kBypassCache) != 0};
}

void check_element(const char* verb, std::uint64_t end, std::uint32_t buffer_end) {
  if (buffer_end != 0 && end > buffer_end && Core::current().has(Space::ub)) [[unlikely]] {
    Core::current().report(FindingKind::out_of_bounds, Gravity::fault, [&] {
      return fmt::format(
          "{} an element that ends {} bytes past its tensor's buffer: InitBuffer ended it at byte "
          "{} of UB",
          verb, end - buffer_end, buffer_end);
    });
  }
}

bool is_on_stack(const Core& core, GmAddress address) {
  return raw(address) - core.registers().stack_low < core.registers().stack_bytes;
}

// A short cut for a thread's plain access to private memory, which nobody wants described. It notes
// the access, and returns the agent that makes it; or else null.
Agent* take_from_thread(Core& core, AccessMode mode, GmRange range, ScalarAccess how) {
  ThreadMeter* threads = core.parts().threads();
  if (threads == nullptr || how.signals || range.bytes == 0 || core.agent().observed() ||
      !is_private_gm_of(core, range)) {
    return nullptr;
  }
  threads->note({Extent::contiguous(raw(range.start), range.bytes),
                 Space::gm,
                 mode,
                 false,
                 {},
                 nullptr,
                 false});
  return &core.agent(Pipe::vector);
}

}  // namespace

void Core::load(void* into, GmAddress from, std::uint64_t bytes, ScalarAccess how) {
  if (is_on_stack(*this, from)) {
    std::memmove(into, to_pointer(from), bytes);
    return;
  }
  if (Agent* pipe = take_from_thread(*this, AccessMode::read, {from, bytes}, how)) {
    Port port(the<GlobalMemory>(), *pipe, pipe->free_at(), pipe->free_at());
    port.read(into, from, bytes);
    return pipe->advance_to(port.done());
  }
  access_gm(
      *this, "load", AccessMode::read, {from, bytes}, how, into,
      [&](Operation& operation) {
        parts_->polls.note_cache_miss(parts_->cache.misses({from, bytes}));
        parts_->cache.read(operation, into);
      },
      [&](Port& port) { port.read(into, from, bytes); });
}

void Core::store(GmAddress to, const void* from, std::uint64_t bytes, ScalarAccess how) {
  if (is_on_stack(*this, to)) {
    std::memmove(to_pointer(to), from, bytes);
    return;
  }
  if (Agent* pipe = take_from_thread(*this, AccessMode::write, {to, bytes}, how)) {
    return Port(the<GlobalMemory>(), *pipe, pipe->free_at(), pipe->free_at())
        .write(to, from, bytes);
  }
  access_gm(
      *this, "store", AccessMode::write, {to, bytes}, how, from,
      [&](Operation& operation) { parts_->cache.write(operation, from); },
      [&](Port& port) { port.write(to, from, bytes); });
}

void Core::update(GmRange word, FunctionRef<void(std::byte*)> change, ScalarAccess how) {
  how.bypass_cache = true;
  access_gm(
      *this, "atomic", AccessMode::atomic, word, how, nullptr, [](Operation&) {},
      [&](Port& port) {
        port.update(word, [&](std::byte* data, std::uint64_t, std::uint64_t) { change(data); });
      });
}

// A cube core has no UB. Code that both core types run may still touch it, and must be harmless.
void Core::load(void* into, LocalAddress ub, std::uint64_t bytes, ScalarAccess how) {
  if (!has(Space::ub)) {
    std::memset(into, 0, bytes);
    return;
  }
  access_ub(*this, "load", AccessMode::read, ub, bytes, how,
            [&](const std::byte* data) { std::memcpy(into, data, bytes); });
}

void Core::store(LocalAddress ub, const void* from, std::uint64_t bytes, ScalarAccess how) {
  if (has(Space::ub)) {
    access_ub(*this, "store", AccessMode::write, ub, bytes, how,
              [&](std::byte* data) { std::memcpy(data, from, bytes); });
  }
}

void Core::expect_tensor_access(Space space, std::uint64_t start, std::uint64_t bytes) {
  synchronise_automatically(*this, space, start, bytes, true);
}

void Core::flush_cache(GmRange range) {
  range.start = unaliased(range.start);
  spend(parts_->issue_time);
  if (range.bytes > 0) {
    announce(&Observer::on_cache_flush, *this, range, site());
    parts_->cache.flush(range);
  }
}

void Core::flush_whole_cache() {
  spend(parts_->issue_time);
  announce(&Observer::on_cache_flush, *this, GmRange{}, site());
  parts_->cache.flush_all();
}

void Core::wait_until(GmRange range, FunctionRef<std::string()> words, AwaitedCondition satisfied) {
  flush_cache(range);
  wait_for_memory(agent(), device_, range, {site(), words}, satisfied);
}

}  // namespace shmsim

using shmsim::Core;
using shmsim::gm_address;
using shmsim::how_of;
using shmsim::LocalAddress;

// The word forms rely on a little-endian host.

uint64_t shmsim_load(const void* address, uint32_t bytes, uint32_t flags) {
  uint64_t value = 0;
  Core::current().load(&value, gm_address(address), bytes, how_of(flags));
  return value;
}

void shmsim_store(void* address, uint64_t value, uint32_t bytes, uint32_t flags) {
  Core::current().store(gm_address(address), &value, bytes, how_of(flags));
}

void shmsim_load_bytes(void* into, const void* address, uint64_t bytes, uint32_t flags) {
  Core::current().load(into, gm_address(address), bytes, how_of(flags));
}

void shmsim_store_bytes(void* address, const void* from, uint64_t bytes, uint32_t flags) {
  Core::current().store(gm_address(address), from, bytes, how_of(flags));
}

uint64_t shmsim_ub_load(uint64_t offset, uint32_t bytes, uint32_t flags, uint32_t buffer_end) {
  shmsim::check_element("reads", offset + bytes, buffer_end);
  uint64_t value = 0;
  Core::current().load(&value, LocalAddress{offset}, bytes, how_of(flags));
  return value;
}

void shmsim_ub_store(uint64_t offset, uint64_t value, uint32_t bytes, uint32_t flags,
                     uint32_t buffer_end) {
  shmsim::check_element("writes", offset + bytes, buffer_end);
  Core::current().store(LocalAddress{offset}, &value, bytes, how_of(flags));
}

void shmsim_ub_load_bytes(void* into, uint64_t offset, uint64_t bytes, uint32_t flags) {
  Core::current().load(into, LocalAddress{offset}, bytes, how_of(flags));
}

void shmsim_ub_store_bytes(uint64_t offset, const void* from, uint64_t bytes, uint32_t flags) {
  Core::current().store(LocalAddress{offset}, from, bytes, how_of(flags));
}

void shmsim_loop_turn(const shmsim::abi::Loop* loop, uint64_t turn, uint64_t state,
                      const void* callers) {
  Core& core = Core::current();
  shmsim::CoreParts& parts = core.parts();
  parts.refresh_hooks();
  shmsim::the<shmsim::Scheduler>().pace(core.now());
  if (parts.on_vector_pipe) {
    return;  // Its threads have stacks of their own, which a probe cannot see.
  }
  if (!parts.polls.is_probing()) {
    parts.pipes.run_all_that_can();  // A loop this long may be waiting for its own queued work.
  }
  parts.polls.on_turn(*loop, turn, state, callers);
}

int64_t shmsim_system_cycle(void) {
  Core& core = Core::current();
  core.spend(core.device().timing().overhead(shmsim::Overhead::clock_read));
  core.parts().polls.note_clock_read();
  return core.now().time_since_epoch() / core.chip().system_tick;
}
