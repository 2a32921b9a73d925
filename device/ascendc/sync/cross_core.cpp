// The hardware's flags between cores, and the vendor's protocols over a workspace in GM. Those
// give each core a slot of 32 bytes, and depend on its first contents as they do on a card.
#include "shmsim/ascendc/cross_core.h"

#include <fmt/core.h>

#include <cstring>

#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/sync/barrier_users.h"
#include "device/ascendc/sync/pipes.h"

namespace shmsim::ascendc {
namespace {

constexpr ScalarAccess kSignal = {.bypass_cache = true, .signals = true};
constexpr std::uint64_t kGroupSlotBytes = 512;
// The workspace of the turns starts with any contents, so a turn is a value that is unlikely there.
constexpr std::int32_t kTurn = 0x7475726E;

struct Turns {
  bool first = true;
};

CrossCoreMode mode_of(Core& core, std::uint32_t mode) {
  const bool has_mode_4 = arch_of(core) == abi::Arch::dav_3510;
  if (mode > 2 && !(mode == 4 && has_mode_4)) {
    core.fail(FindingKind::unsupported,
              fmt::format("uses a cross-core flag in mode {}; this chip has the modes 0, 1, 2{}",
                          mode, has_mode_4 ? ", 4" : ""));
  }
  return static_cast<CrossCoreMode>(mode);
}

EventId flag_of(std::uint32_t mode, std::uint32_t id) {
  return EventId{id % (mode == 4 ? 32 : 16)};
}

std::uint32_t vector_cores(const Core& core) {
  return core.registers().block_count * core.registers().sub_block_count;
}

GmAddress slot(const Operand& workspace, std::uint64_t index, std::uint64_t bytes = kBlockBytes) {
  return GmAddress{workspace.address + index * bytes};
}

void put(Core& core, GmAddress slot, std::int32_t value) {
  core.store(slot, &value, sizeof value, kSignal);
}

void await(Core& core, GmAddress slot, FunctionRef<std::string()> words,
           FunctionRef<bool(std::int32_t)> satisfied) {
  core.wait_until({slot, sizeof(std::int32_t)}, words, [&](std::span<const std::byte> bytes) {
    std::int32_t value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    return satisfied(value);
  });
}

// The running core with its pipes drained, or null if it takes no part.
Core* drained_vector_core() {
  Core& core = Core::current();
  if (core.type() == CoreType::cube) {
    return nullptr;
  }
  core.barrier_all();
  return &core;
}

// Waits until the event is in one state, and puts it in the other.
void flip_block_event(Operand workspace, bool vector_only, std::int32_t block, std::int32_t id,
                      std::int32_t from, const char* awaited) {
  if (Core* core = drained_vector_core()) {
    const std::uint64_t cores = core->registers().block_count * (vector_only ? 1 : 2);
    const GmAddress event = slot(workspace, cores * id + block);
    await(
        *core, event,
        [&] { return fmt::format("waiting for {} of block {}, event {}", awaited, block, id); },
        [&](std::int32_t value) { return value == from; });
    put(*core, event, 1 - from);
  }
}

}  // namespace

void set_cross_core_flag(std::uint32_t mode, pipe_t pipe, std::uint32_t id) {
  Core& core = Core::current();
  const CrossCoreMode meeting = mode_of(core, mode);
  chip_table::require(core,
                      meeting == CrossCoreMode::one_vector ? chip_table::CrossCoreSetFlagInMode4
                                                           : chip_table::CrossCoreSetFlag,
                      {.mode = chip_table::mode(pipe)});
  require_flag_address(core);
  core.set_cross_core_flag(meeting, pipe_of(core, pipe), flag_of(mode, id));
}

void wait_cross_core_flag(std::uint32_t mode, pipe_t pipe, std::uint32_t id) {
  Core& core = Core::current();
  chip_table::require(core, chip_table::CrossCoreWaitFlag);
  const bool stops_one_pipe = arch_of(core) == abi::Arch::dav_3510 && pipe != PIPE_ALL;
  core.wait_cross_core_flag(stops_one_pipe ? pipe_of(core, pipe) : Pipe::scalar, flag_of(mode, id));
}

void sync_cores(bool vector_only, pipe_t trigger) {
  Core& core = Core::current();
  chip_table::require(
      core, trigger == PIPE_ALL ? chip_table::SyncAllInHardware : chip_table::SyncAllOfOnePipe);
  if (trigger != PIPE_ALL) {
    core.order(pipe_of(core, trigger), Pipe::scalar);
  }
  if (!vector_only || core.type() != CoreType::cube) {
    require_flag_address(core);
  }
  note_barrier_user(core, BarrierUser::sync_all);
  core.sync_all(vector_only, trigger == PIPE_ALL);
}

void sync_cores_in(Operand workspace, std::int32_t cores) {
  Core* core = drained_vector_core();
  if (core == nullptr) {
    return;
  }
  const GmAddress own = slot(workspace, core->index());
  std::int32_t round = 0;
  core->load(&round, own, sizeof round, kSignal);
  put(*core, own, ++round);
  const std::uint32_t count = cores > 0 ? cores : vector_cores(*core);
  for (std::uint32_t other = 0; other < count; ++other) {
    await(
        *core, slot(workspace, other),
        [&] {
          return fmt::format("waiting in SyncAll for core {} to reach round {}", other, round);
        },
        [&](std::int32_t value) { return value >= round; });
  }
}

void post_block_event(Operand workspace, bool vector_only, std::int32_t block, std::int32_t id) {
  flip_block_event(workspace, vector_only, block, id, 0, "the IBWait after an earlier IBSet");
}

void take_block_event(Operand workspace, bool vector_only, std::int32_t block, std::int32_t id) {
  flip_block_event(workspace, vector_only, block, id, 1, "the IBSet");
}

// The turn goes round the cores. Each takes it from the slot of the core before, which leaves only
// the last core's slot set when a launch ends.
void begin_turns(Operand workspace) {
  if (Core* core = drained_vector_core()) {
    core->state<Turns>() = {};
    if (core->index() == 0) {
      put(*core, slot(workspace, vector_cores(*core) - 1), 0);
    }
  }
}

void wait_for_turn(Operand workspace) {
  Core* core = drained_vector_core();
  if (core == nullptr || (std::exchange(core->state<Turns>().first, false) && core->index() == 0)) {
    return;
  }
  const std::uint32_t before = (core->index() + vector_cores(*core) - 1) % vector_cores(*core);
  await(
      *core, slot(workspace, before),
      [] { return std::string("waiting for NotifyNextBlock of the core before it"); },
      [](std::int32_t value) { return value == kTurn; });
  put(*core, slot(workspace, before), 0);
}

void pass_turn(Operand workspace) {
  if (Core* core = drained_vector_core()) {
    put(*core, slot(workspace, core->index()), kTurn);
  }
}

void arrive_in_group(Operand workspace, std::uint32_t index, std::uint32_t round) {
  if (Core* core = drained_vector_core()) {
    put(*core, slot(workspace, index, kGroupSlotBytes), static_cast<std::int32_t>(round));
  }
}

void wait_for_group(Operand workspace, std::uint32_t arrivals, std::uint32_t round) {
  Core* core = drained_vector_core();
  for (std::uint32_t index = 0; core != nullptr && index < arrivals; ++index) {
    await(
        *core, slot(workspace, index, kGroupSlotBytes),
        [&] { return fmt::format("waiting for member {} of a GroupBarrier to arrive", index); },
        [&](std::int32_t value) { return static_cast<std::uint32_t>(value) >= round; });
  }
}

}  // namespace shmsim::ascendc
