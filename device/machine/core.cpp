// A core's life, its clock, and its side of the pipes.
#include "device/machine/core.h"

#include <fmt/core.h>

#include "device/base/process.h"
#include "device/base/settings.h"
#include "device/machine/core_parts.h"
#include "device/machine/device.h"
#include "device/machine/kernel_run.h"
#include "device/machine/machine.h"

shmsim::abi::CoreRegisters* shmsim_core = nullptr;

namespace shmsim {
namespace {

// Instructions between two calls of the loop hook, while no probe runs.
constexpr std::int64_t kBudget = 20'000;

template <typename... Enums>
constexpr std::uint32_t set_of(Enums... members) {
  return ((1U << raw(members)) | ...);
}

constexpr std::uint32_t pipes_of(CoreType type) {
  constexpr std::uint32_t kVector = set_of(Pipe::scalar, Pipe::vector, Pipe::mte2, Pipe::mte3);
  constexpr std::uint32_t kCube =
      set_of(Pipe::scalar, Pipe::cube, Pipe::mte1, Pipe::mte2, Pipe::mte3, Pipe::fixpipe);
  return type == CoreType::vector ? kVector : type == CoreType::cube ? kCube : kVector | kCube;
}

bool owns(CoreType type, Space space) {
  return space != Space::gm &&
         (type == CoreType::unified || (type == CoreType::vector) == (space == Space::ub));
}

constexpr auto kNoEffect = [](Port&) {};

// Under --skip-cube, nothing that touches the cube's buffers is carried out.
bool is_skipped(const CoreParts& parts, const Operation& operation) {
  return parts.skips_cube && std::ranges::any_of(operation.accesses(), [](const Access& access) {
           return owns(CoreType::cube, access.space);
         });
}

[[noreturn]] __attribute__((noinline, cold)) void fail_past_buffer(Core& core,
                                                                   const Operation& operation,
                                                                   const Access& access) {
  core.fail(FindingKind::out_of_bounds,
            fmt::format("{} bytes [{}, {}) of {} in {}, but {} has only {} bytes",
                        access.writes() ? "writes" : "reads",
                        static_cast<std::int64_t>(access.extent.lowest()),
                        static_cast<std::int64_t>(access.extent.end()), name_of(access.space),
                        operation.name, name_of(access.space), core.chip().capacity(access.space)));
}

__attribute__((noinline)) void spend_on_vector_pipe(Core& core, std::int64_t instructions,
                                                    Duration more) {
  if (instructions > 0) {
    const CoreParts::VectorFunction& function = *core.parts().on_vector_pipe;
    Operation work(function.name, Pipe::vector,
                   {function.scalar_work, static_cast<std::uint64_t>(instructions)});
    work.site = core.site();
    perform(core.agent(Pipe::vector), core.device(), work, kNoEffect);
  }
  core.agent(Pipe::vector).spend(more);
}

}  // namespace

CoreParts::CoreParts(Core& core)
    : core(core),
      instruction_time(core.device().timing().overhead(Overhead::scalar_instruction)),
      issue_time(core.device().timing().overhead(Overhead::issue)),
      skips_cube(settings().skip_cube),
      pipes(core),
      flags(core),
      polls(core),
      cache(core) {}

void CoreParts::refresh_hooks() {
  abi::CoreRegisters& registers = core.registers();
  const std::int64_t budget = polls.is_probing() ? -1 : kBudget;
  budget_when_settled += budget - std::exchange(registers.budget, budget);
  const bool sees_all = polls.is_probing() || core.agent().observed() || !core.has(Space::ub);
  registers.ub_direct_bytes = sees_all ? 0 : core.chip().capacity(Space::ub);
}

Core::Core(Device& device, CoreType type, std::uint32_t physical_index)
    : device_(device),
      chip_(device.chip()),
      type_(type),
      physical_index_(physical_index),
      parts_(std::make_unique<CoreParts>(*this)) {
  std::array<std::uint64_t, kSpaceCount + 1> offsets{};
  for (std::size_t space = 0; space < kSpaceCount; ++space) {
    const bool owned = owns(type, static_cast<Space>(space));
    offsets[space + 1] = offsets[space] + (owned ? round_up(chip_.capacities[space], 4 * kKiB) : 0);
  }
  // The page behind the last lets vector code load whole registers at the very end.
  parts_->buffers = SparseMemory::anonymous("a core's buffers", offsets.back() + 4 * kKiB);
  for (std::size_t space = 0; space < kSpaceCount; ++space) {
    if (offsets[space + 1] > offsets[space]) {
      buffers_[space] = parts_->buffers.data() + offsets[space];
    }
  }
  for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    if ((pipes_of(type) >> pipe & 1) != 0) {
      agents_[pipe] =
          &Agent::create({AgentKind::pipe, type, static_cast<Pipe>(pipe)}, &device, this);
    }
  }
  registers_.ub = reinterpret_cast<unsigned char*>(buffer(Space::ub));
}

Core::~Core() = default;

void Core::make_current(Core* core) {
  current_ = core;
  shmsim_core = core != nullptr ? &core->registers_ : nullptr;
}

std::uint32_t Core::index() const {
  return registers_.block_index * registers_.sub_block_count + registers_.sub_block_index;
}

Core* Core::partner(std::uint32_t sub_block) const {
  const std::uint32_t pair = registers_.block_index;
  const std::uint32_t vectors = parts_->run->shape().vector;
  if (type_ == CoreType::vector) {
    return parts_->run->resident({CoreType::cube, pair});
  }
  return sub_block < vectors ? parts_->run->resident({CoreType::vector, pair * vectors + sub_block})
                             : nullptr;
}

void Core::assign(const Launch& launch, std::uint32_t block, std::uint32_t sub_block,
                  std::uint32_t sub_blocks) {
  launch_ = &launch;
  registers_.site = launch.kernel->site;
  registers_.block_index = block;
  registers_.block_count = launch.blocks();
  registers_.sub_block_index = sub_block;
  registers_.sub_block_count = sub_blocks;
  const std::uint32_t* grid = launch.shape.grid;
  registers_.grid_count[0] = grid[0] * sub_blocks;
  registers_.grid_count[1] = grid[1];
  registers_.grid_count[2] = grid[2];
  registers_.grid_index[0] = index() % registers_.grid_count[0];
  registers_.grid_index[1] = block / grid[0] % grid[1];
  registers_.grid_index[2] = block / grid[0] / grid[1];
  registers_.deciding = 0;
  for (Agent* pipe : agents_) {
    if (pipe != nullptr) {
      pipe->rename(index());
    }
  }
  // Not once this core starts: by then its partner may have written here.
  if (!launch_->internal && !launch_->called_directly) {
    machine().chaos.scramble({parts_->buffers.data(), parts_->buffers.bytes()});
  }
}

void Core::begin_block() {
  const std::span<std::byte> stack = parts_->fiber->stack();
  registers_.stack_low = reinterpret_cast<std::uintptr_t>(stack.data());
  registers_.stack_bytes = stack.size();
  parts_->auto_sync_on = (launch_->kernel->flags & abi::kAutoSync) != 0 && type_ != CoreType::cube;
  parts_->refresh_hooks();
  parts_->budget_when_settled = registers_.budget;
  for (const auto& observer : observers()) {
    observer->on_block_begin(*this);
  }
}

void Core::end_block() {
  registers_.site = launch_->kernel->site;
  block_state_.clear();
  barrier_all();
  parts_->flags.report_unused_sets();
  if ((launch_->kernel->flags & abi::kFlushCacheAtExit) != 0) {
    flush_whole_cache();
  }
  for (const auto& observer : observers()) {
    observer->on_block_end(*this);
  }
}

void Core::forget_block() {
  parts_->on_vector_pipe.reset();
  parts_->cache.flush_all();
  parts_->pipes.clear();
  parts_->flags.reset();
  parts_->auto_sync.reset();
  parts_->polls.reset();
  block_state_.clear();
  parts_->run = nullptr;
  parts_->fiber = nullptr;
}

Time Core::now() {
  spend({});
  return agent(parts_->on_vector_pipe ? Pipe::vector : Pipe::scalar).now();
}

void Core::spend(Duration duration) {
  CoreParts& parts = *parts_;
  const std::int64_t instructions =
      std::exchange(parts.budget_when_settled, registers_.budget) - registers_.budget;
  if (parts.on_vector_pipe) [[unlikely]] {
    spend_on_vector_pipe(*this, instructions, duration);
  } else {
    agent().spend(parts.instruction_time * instructions + duration);
  }
}

// A copy and its pair of flags are the inner loop of most kernels, so those four are flattened.
__attribute__((flatten)) Core::Admission Core::admit(Operation& operation) {
  CoreParts& parts = *parts_;
  if (!has(operation.pipe)) {
    return Admission::dropped;
  }
  for (const Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      continue;
    }
    if (access.owner == nullptr && !has(access.space)) {
      return Admission::dropped;
    }
    const std::uint64_t capacity = chip_.capacity(access.space);
    if (access.extent.lowest() > capacity || access.extent.end() > capacity) [[unlikely]] {
      fail_past_buffer(*this, operation, access);
    }
  }
  operation.site = site();
  if (parts.on_vector_pipe) [[unlikely]] {
    return Admission::now;
  }
  spend(parts.issue_time);
  if (operation.via_tensor && parts.auto_sync_on && parts.auto_sync.note_operation(operation)) {
    parts.flags.order(Pipe::scalar, operation.pipe);
  }
  return operation.pipe == Pipe::scalar || parts.pipes.is_free(operation.pipe) ? Admission::now
                                                                               : Admission::queued;
}

__attribute__((flatten)) void Core::execute(Operation& operation, EffectRef effect) {
  perform(parts_->pipes.take_from_scalar(operation.pipe), device_, operation,
          is_skipped(*parts_, operation) ? EffectRef(kNoEffect) : effect);
}

__attribute__((flatten)) bool Core::try_short_load(LocalAddress to, std::uint64_t ub_bytes,
                                                   GmRange from) {
  CoreParts& parts = *parts_;
  Machine& here = machine();
  Agent& loader = agent(Pipe::mte2);
  const Window* window = here.memory.window_at(from.start);
  if (loader.observed() || !parts.pipes.are_all_free() || parts.on_vector_pipe ||
      parts.auto_sync.may_conflict() || !has(Space::ub) ||
      raw(to) > chip_.capacity(Space::ub) - ub_bytes || window == nullptr ||
      window->fabric != nullptr || !device_.timing().is_one_line(from) ||
      !parts.polls.note_unsuspected(from.start)) {
    return false;
  }
  spend(parts.issue_time);
  parts.auto_sync.note_load(from, to, ub_bytes);
  loader.advance_to(agent().now());
  const Time start = loader.free_at();
  here.scheduler.pace(start);
  const Charge charge = device_.timing().charge_line_load(from, start);
  Port port(loader, start, charge.done);
  port.read(buffer(Space::ub) + raw(to), from.start, from.bytes);
  loader.occupy(charge.released + (port.done() - charge.done), port.done());
  here.scheduler.share_after(charge.released - start);
  return true;
}

void Core::enqueue(const Operation& operation, std::function<void(Port&)> effect) {
  parts_->pipes.enqueue(operation, is_skipped(*parts_, operation) ? kNoEffect : std::move(effect));
}

void Core::shorten_budget(std::int64_t instructions) {
  const std::int64_t cut = std::max<std::int64_t>(registers_.budget - instructions, 0);
  registers_.budget -= cut;
  parts_->budget_when_settled -= cut;
}

void Core::run_on_vector_pipe(const char* name, WorkKind scalar_work, FunctionRef<void()> body) {
  CoreParts& parts = *parts_;
  if (!has(Pipe::vector) || parts.on_vector_pipe) {
    return has(Pipe::vector) ? body() : void();
  }
  spend(parts.issue_time);
  parts.pipes.finish(Pipe::vector);
  parts.pipes.take_from_scalar(Pipe::vector);
  parts.polls.note_progress();
  parts.on_vector_pipe = {name, scalar_work};
  body();
  now();
  parts.on_vector_pipe.reset();
}

__attribute__((flatten)) void Core::set_flag(Pipe from, Pipe to, EventId id) {
  if (has(from) && has(to)) {
    spend(parts_->issue_time);
    parts_->flags.set(from, to, id);
  }
}

__attribute__((flatten)) void Core::wait_flag(Pipe from, Pipe to, EventId id) {
  if (has(from) && has(to)) {
    spend(parts_->issue_time);
    parts_->flags.wait(from, to, id);
  }
}

void Core::order(Pipe before, Pipe after) {
  if (has(before) && has(after)) {
    now();
    parts_->flags.order(before, after);
  }
}

void Core::barrier(Pipe pipe) {
  if (has(pipe)) {
    spend(parts_->issue_time);
    parts_->pipes.then(pipe, [](Agent& agent) {
      agent.advance_to(agent.now());
      for (const auto& observer : observers()) {
        observer->on_pipe_barrier(agent);
      }
    });
  }
}

void Core::barrier_all() {
  spend(parts_->issue_time);
  parts_->pipes.finish_all();
  Agent& scalar = agent();
  const auto others = std::span(agents_).subspan(1);
  for (Agent* pipe : others) {
    if (pipe != nullptr) {
      scalar.follow(pipe->mark(), Edge::drain, site());
    }
  }
  if (scalar.observed()) {
    const Milestone all_done = scalar.mark();
    for (Agent* pipe : others) {
      if (pipe != nullptr) {
        pipe->follow(all_done, Edge::drain, site());
      }
    }
  }
  parts_->auto_sync.reset();
}

void Core::lock(Pipe pipe, std::uint32_t id) {
  if (has(pipe)) {
    spend(parts_->issue_time);
    parts_->flags.lock(pipe, id);
  }
}

void Core::unlock(Pipe pipe, std::uint32_t id) {
  if (has(pipe)) {
    spend(parts_->issue_time);
    parts_->flags.unlock(pipe, id);
  }
}

void Core::set_cross_core_flag(CrossCoreMode mode, Pipe pipe, EventId id) {
  spend(parts_->issue_time);
  parts_->polls.note_progress();
  parts_->run->meetings().set(*this, mode, has(pipe) ? pipe : Pipe::scalar, id);
}

void Core::wait_cross_core_flag(Pipe pipe, EventId id) {
  spend(parts_->issue_time);
  parts_->polls.note_progress();
  parts_->run->meetings().wait(*this, has(pipe) ? pipe : Pipe::scalar, id);
}

void Core::sync_all(bool vector_only, bool drain_pipes) {
  if (vector_only && type_ == CoreType::cube) {
    return;
  }
  drain_pipes ? barrier_all() : spend(parts_->issue_time);
  parts_->polls.note_progress();
  parts_->run->meetings().sync_all(*this, vector_only);
}

void Core::report(FindingKind kind, Gravity gravity, FunctionRef<std::string()> text) {
  if (!count_repeat(kind, site())) {
    shmsim::report(kind, gravity, site(), fmt::format("{} {}", describe(agent()), text()));
  }
}

void Core::fail(FindingKind kind, const std::string& text) {
  shmsim::fail(kind, site(), fmt::format("{} {}", describe(agent()), text));
}

void Core::trap(std::string message) {
  shmsim_stop_in_debugger();
  parts_->run->trap(*this, std::move(message));
}

}  // namespace shmsim
