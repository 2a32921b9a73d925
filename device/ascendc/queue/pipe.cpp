#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "device/ascendc/queue/pipe_state.h"
#include "device/ascendc/service/requests.h"
#include "device/ascendc/sync/pipes.h"
#include "device/core/usable_ub.h"
#include "shmsim/ascendc/control.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint32_t kMaxBuffers = 64;
// On a cube core a TPipe holds these M_MTE1 events set, for the vendor's Matmul.
constexpr std::uint32_t kPresetEvents = 3;

PipeState& pipe_named(Core& core, PipeId id) {
  PipeState* pipe = core.state<Pipes>().find(id);
  if (pipe == nullptr) {
    core.fail(FindingKind::api_misuse, "uses a TPipe that has been destroyed");
  }
  return *pipe;
}

PipePair pipes_of(Core& core, AscendC::HardEvent event) {
  return {pipe_of(core, setter_of(event)), pipe_of(core, waiter_of(event))};
}

std::uint32_t first_free(const Core& core, Space space) {
  return space == Space::ub ? round_up(core.launch().kernel->static_ub_bytes, kBlockBytes) : 0;
}

void start_afresh(Core& core, PipeState& pipe) {
  pipe = {.id = pipe.id, .open = pipe.open, .object = pipe.object};
  core.state<GivenOut>() = {};
  pipe.next[raw(Space::ub)] = first_free(core, Space::ub);
  if (core.type() == CoreType::cube) {
    pipe.taken({Pipe::cube, Pipe::mte1}) = (1U << kPresetEvents) - 1;
  }
  init_soc_state();
}

template <typename Use>
void for_each_preset(const Core& core, Use use) {
  for (std::uint32_t id = 0; core.type() == CoreType::cube && id < kPresetEvents; ++id) {
    use(EventId{id});
  }
}

// A card minds only the bytes that are used, and each use is checked. The vendor's matmul libraries
// reserve more of the Fixpipe's buffer than its scales have, so there that is all.
void check_fits(Core& core, Space space, Region region) {
  const std::uint64_t end = std::uint64_t{region.start} + region.bytes;
  if (space == Space::ub && core.has(space)) {
    keep_out_of_reserved_ub(core, region.bytes, end);
  }
  if (core.has(space) && space != Space::fixpipe && end > core.capacity(space)) {
    core.report(FindingKind::out_of_bounds, Gravity::fault, [&] {
      return fmt::format("runs out of {}: a buffer of {} bytes would end at byte {} of {}",
                         name_of(space), region.bytes, end, core.capacity(space));
    });
  }
}

// The vector cores that a cube core serves take their buffers from the top of its L1, side by side
// unless they share one.
Region borrow_l1(Core& core, PipeState& pipe, std::uint32_t bytes) {
  const bool is_shared = pipe.l1_buffers_to_share != 0;
  pipe.l1_buffers_to_share -= is_shared ? 1 : 0;
  std::uint32_t& taken = pipe.next[raw(Space::l1)];
  taken += bytes * (is_shared ? 1 : core.registers().sub_block_count);
  if (taken > core.capacity(Space::l1)) {
    core.fail(FindingKind::out_of_bounds,
              fmt::format("runs out of L1: the TSCM buffers of its pair would take {} bytes of {}",
                          taken, core.capacity(Space::l1)));
  }
  const std::uint32_t start = core.capacity(Space::l1) - taken;
  lent_l1_start(core) = std::min(lent_l1_start(core), start);
  return {start + (is_shared ? 0 : core.registers().sub_block_index * bytes), bytes};
}

}  // namespace

PipeState* Pipes::find(PipeId id) {
  const auto found = std::ranges::find(pipes, id, &PipeState::id);
  return found == pipes.end() ? nullptr : &*found;
}

PipeState& current_pipe_state(Core& core) {
  Pipes& state = core.state<Pipes>();
  PipeState* pipe = state.find(state.current);
  if (pipe == nullptr) {
    core.fail(FindingKind::api_misuse, "needs a TPipe here, and the kernel has made none");
  }
  return *pipe;
}

PipeId open_pipe(void* object) {
  Core& core = Core::current();
  Pipes& state = core.state<Pipes>();
  std::erase_if(state.pipes, [](const PipeState& pipe) { return !pipe.open; });
  state.current = PipeId{++state.serial};
  start_afresh(core, state.pipes.emplace_back(PipeState{.id = state.current, .object = object}));
  for_each_preset(core, [&](EventId id) { core.set_flag(Pipe::cube, Pipe::mte1, id); });
  return state.current;
}

void close_pipe(PipeId id, bool drain) {
  Core& core = Core::current();
  PipeState* pipe = core.state<Pipes>().find(id);
  if (pipe != nullptr && pipe->open) {
    retire_queues(core, id, true);
    for_each_preset(core, [&](EventId event) { core.wait_flag(Pipe::cube, Pipe::mte1, event); });
    pipe->open = false;
    core.state<GivenOut>() = {};
  }
  if (drain) {
    core.barrier_all();
  }
}

void reset_pipe(PipeId id) {
  Core& core = Core::current();
  retire_queues(core, id, false);
  start_afresh(core, pipe_named(core, id));
}

void* current_pipe() {
  Pipes& state = Core::current().state<Pipes>();
  const PipeState* pipe = state.find(state.current);
  return pipe == nullptr ? nullptr : pipe->object;
}

Region take_region(PipeId id, AscendC::TPosition position, std::uint32_t bytes) {
  Core& core = Core::current();
  PipeState& pipe = pipe_named(core, id);
  const Space space = space_of(core, position);
  if (space == Space::l1 && is_client(core)) {
    return borrow_l1(core, pipe, bytes);
  }
  const Region region = {pipe.next[raw(space)], bytes};
  pipe.next[raw(space)] = region.end();
  core.state<GivenOut>().ends[raw(space)] = region.end();
  check_fits(core, space, region);
  if (++pipe.buffers > kMaxBuffers) {
    core.report(FindingKind::api_misuse, Gravity::certain,
                [] { return fmt::format("asks a TPipe for more than {} buffers", kMaxBuffers); });
  }
  return region;
}

void share_l1_buffers(std::uint32_t count) {
  Core& core = Core::current();
  current_pipe_state(core).l1_buffers_to_share = is_client(core) ? count : 0;
}

Region untaken_region(AscendC::TPosition position) {
  Core& core = Core::current();
  const Space space = space_of(core, position);
  const std::uint32_t start = current_pipe_state(core).next[raw(space)];
  const std::uint32_t end = core.capacity(space);
  return {start, end - std::min(start, end)};
}

std::int32_t free_event(PipeId id, AscendC::HardEvent event, bool take) {
  Core& core = Core::current();
  const PipePair pipes = pipes_of(core, event);
  std::uint8_t& taken = pipe_named(core, id).taken(pipes);
  const int lowest = std::countr_one(taken);
  if (lowest == kEventsPerPair) {
    core.fail(
        FindingKind::api_misuse,
        fmt::format("needs a {}_{} event id while all {} are taken; ReleaseEventID returns one",
                    name_of(pipes.from), name_of(pipes.to), kEventsPerPair));
  }
  taken |= take ? 1U << lowest : 0;
  return lowest;
}

void release_event(PipeId id, AscendC::HardEvent event, std::int32_t number) {
  Core& core = Core::current();
  const PipePair pipes = pipes_of(core, event);
  std::uint8_t& taken = pipe_named(core, id).taken(pipes);
  if (static_cast<std::uint32_t>(number) < kEventsPerPair && (taken >> number & 1) != 0) {
    taken &= ~(1U << number);
    return;
  }
  core.report(FindingKind::api_misuse, Gravity::harmless, [&] {
    return fmt::format("releases {}_{} event id {}, which AllocEventID has not given out",
                       name_of(pipes.from), name_of(pipes.to), number);
  });
}

std::uint32_t first_free_address(AscendC::Hardware memory) {
  return first_free(Core::current(), space_of(memory));
}

// An allocator of static tensors hands out plain addresses, so it may reach the reserved part of
// UB.
void check_fits_memory(AscendC::Hardware memory, Region region) {
  Core& core = Core::current();
  const Space space = space_of(memory);
  const std::uint64_t end = std::uint64_t{region.start} + region.bytes;
  if (end > core.capacity(space) &&
      !(space == Space::ub && core.enters_reserved_ub(space, region.start, end))) {
    check_fits(core, space, region);
  }
}

void check_fits_pool(Region pool, Region region) {
  if (region.end() > pool.end()) {
    Core::current().report(FindingKind::out_of_bounds, Gravity::fault, [&] {
      return fmt::format("takes {} bytes from a TBufPool of {} bytes that has {} left",
                         region.bytes, pool.bytes, pool.end() - std::min(pool.end(), region.start));
    });
  }
}

void report_unplaced_buffer() {
  Core& core = Core::current();
  if (core.has(Space::ub)) {
    core.report(FindingKind::api_misuse, Gravity::fault, [] {
      return std::string("takes a tensor from a TBuf that InitBuffer has given no memory");
    });
  }
}

}  // namespace shmsim::ascendc
