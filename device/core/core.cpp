// A core's life, from one block to the next.
#include "device/core/core.h"

#include <fmt/core.h>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/core/kernel_run.h"
#include "device/core/usable_ub.h"
#include "device/order/chaos.h"
#include "device/order/observer.h"
#include "device/os/leftovers.h"
#include "device/os/process.h"
#include "device/settings/settings.h"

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

}  // namespace

CoreParts::CoreParts(Core& core)
    : core(core),
      instruction_time(core.device().timing().overhead(Overhead::scalar_instruction)),
      issue_time(core.device().timing().overhead(Overhead::issue)),
      skips_cube(settings().skip_cube),
      register_pipeline(core.chip()),
      pipes(core),
      flags(core),
      polls(core),
      cache(core) {}

void CoreParts::refresh_hooks() {
  abi::CoreRegisters& registers = core.registers();
  const std::int64_t budget = polls.is_probing() ? -1 : kBudget;
  budget_when_settled += budget - std::exchange(registers.budget, budget);
  refresh_ub_hooks();
}

void CoreParts::refresh_ub_hooks() {
  const bool sees_all = polls.is_probing() || core.agent().observed() || !core.has(Space::ub) ||
                        (threads() != nullptr && threads()->samples_ub());
  core.registers().ub_direct_bytes = sees_all ? 0 : core.capacity(Space::ub);
}

void CoreParts::end_vector_function() {
  if (on_vector_pipe && on_vector_pipe->work == WorkKind::simt) {
    the<Backlogs>().note_threads_end();
  }
  on_vector_pipe.reset();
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
  parts_->buffers = map_leftovers("a core's buffers", offsets.back() + 4 * kKiB);
  for (std::size_t space = 0; space < kSpaceCount; ++space) {
    if (offsets[space + 1] > offsets[space]) {
      buffers_[space] = parts_->buffers.data() + offsets[space];
    }
  }
  for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    if ((pipes_of(type) >> pipe & 1) != 0) {
      agents_[pipe] =
          Agent::create({AgentKind::pipe, type, static_cast<Pipe>(pipe)}, &device, this);
    }
  }
  registers_.ub = reinterpret_cast<unsigned char*>(buffer(Space::ub));
}

Core::~Core() = default;

void Core::make_current(Core* core) {
  current_ = core;
  shmsim_core = core != nullptr ? &core->registers_ : nullptr;
}

bool Core::run_queued_work(Core& core) {
  core.parts().polls.note_progress();
  return core.parts().pipes.run_all_that_can();
}

std::uint32_t Core::index() const {
  return registers_.block_index * registers_.sub_block_count + registers_.sub_block_index;
}

Attachments& Core::launch_state() const { return parts_->run->state(); }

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
  registers_.callers = launch.site.callers();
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
  registers_.comparison = {};
  registers_.thread_count[0] = 0;
  registers_.card_stack_used = 0;
  registers_.card_stack_limit = (launch.kernel->flags & abi::kDefaultStackOnly) != 0
                                    ? abi::kDefaultStackBytes
                                    : launch.settings.core_stack_bytes;
  capacities_ = chip_.capacities;
  capacities_[raw(Space::ub)] = usable_ub_bytes(chip_, launch);
  for (const auto& pipe : agents_) {
    if (pipe != nullptr) {
      pipe->rename(index());
    }
  }
  // Not once this core starts: by then its partner may have written here.
  if (!launch_->internal && !launch_->called_directly) {
    the<Chaos>().scramble({parts_->buffers.data(), parts_->buffers.bytes()});
  }
  // A kernel that is called as a function is written for the vendor's test bench, which has zeros.
  if (launch_->called_directly && !std::exchange(parts_->buffers_were_cleared, true)) {
    std::fill_n(parts_->buffers.data(), parts_->buffers.bytes(), std::byte{0});
  }
}

void Core::begin_block() {
  const std::span<std::byte> stack = parts_->fiber->stack();
  registers_.stack_low = reinterpret_cast<std::uintptr_t>(stack.data());
  registers_.stack_bytes = stack.size();
  parts_->auto_sync_on = (launch_->kernel->flags & abi::kAutoSync) != 0 && type_ != CoreType::cube;
  parts_->refresh_hooks();
  parts_->budget_when_settled = registers_.budget;
  announce(&Observer::on_block_begin, *this);
}

void Core::end_block() {
  registers_.site = launch_->kernel->site;
  block_state_.clear();
  barrier_all();
  parts_->flags.report_unused_sets();
  if ((launch_->kernel->flags & abi::kFlushCacheAtExit) != 0) {
    flush_whole_cache();
  }
  announce(&Observer::on_block_end, *this);
}

void Core::forget_block() {
  if (ThreadMeter* threads = parts_->threads()) {
    threads->leave_thread();  // Its steps may be unloaded with the kernel.
  }
  parts_->end_vector_function();
  parts_->backlog.finish();
  parts_->cache.flush_all();
  parts_->pipes.clear();
  parts_->flags.reset();
  parts_->auto_sync.reset();
  parts_->polls.reset();
  block_state_.clear();
  parts_->run = nullptr;
  parts_->fiber = nullptr;
}

void Core::report(FindingKind kind, Gravity gravity, FunctionRef<std::string()> text) {
  if (!count_repeat(kind, gravity, site())) {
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
