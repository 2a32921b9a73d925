// What a kernel can ask of, and set in, its instance.
#include <fmt/core.h>

#include "runtime/aclshmem/kernel/caller.h"

namespace shmsim::shmem {
namespace {

// The cycles of a frame are the sum of its ends less the sum of its starts.
void mark_frame(std::int64_t frame, bool leaves) {
  const Caller caller;
  Core& core = caller.core();
  aclshmem_prof_pe_t* profile = caller.instance().published().profile();
  if (profile == nullptr || core.type() == CoreType::cube ||
      core.index() >= ACLSHMEM_CYCLE_PROF_MAX_BLOCK) {
    return;
  }
  if (frame < 0 || frame >= ACLSHMEM_CYCLE_PROF_FRAME_CNT) {
    return core.report(FindingKind::out_of_bounds, Gravity::fault, [&] {
      return fmt::format("profiles frame {}, but frames are 0 to {}", frame,
                         ACLSHMEM_CYCLE_PROF_FRAME_CNT - 1);
    });
  }
  core.barrier_all();
  const std::int64_t now = core.now().time_since_epoch() / core.chip().system_tick;
  aclshmem_prof_block_t& counters = profile->block_prof[core.index()];
  counters.cycles[frame] += leaves ? now : -now;
  counters.ccount[frame] += leaves ? 1 : 0;
}

}  // namespace

void select_instance(uint64_t id) {
  BlockState& block = Core::current().state<BlockState>();
  block.selected = InstanceId{id};
  block.use.reset();
  block.configured = {};
}

aclshmem_device_host_state_t* published_state() {
  return static_cast<PublishedState::Record*>(
      to_pointer(Caller().instance().published().address()));
}

aclshmemx_team_t* world_team() {
  return Caller().instance().published().record().team_pools[ACLSHMEM_TEAM_WORLD];
}

int my_pe() { return static_cast<int>(Caller().instance().self()); }

int pe_count() { return static_cast<int>(Caller().instance().pes()); }

int team_rank(aclshmem_team_t team) {
  const Caller caller;
  return caller.instance().teams().rank(team, caller.call());
}

int team_size(aclshmem_team_t team) {
  const Caller caller;
  return caller.instance().teams().size(team, caller.call());
}

int translate_pe(aclshmem_team_t from, int pe, aclshmem_team_t to) {
  const Caller caller;
  return caller.instance().teams().translate(from, pe, to, caller.call());
}

// On the cards this is plain arithmetic, and does no harm until the result is used.
void* peer_pointer(Engine engine, const void* symmetric, int pe) {
  const Caller caller;
  Instance& instance = caller.instance();
  const GmAddress address = gm_address(symmetric);
  const Heap* heap = instance.heap_holding(address);
  const auto peer = static_cast<PeId>(pe);
  if (raw(peer) >= instance.pes()) {
    return to_pointer(GmAddress{raw(address) | kAbsentPeerBit});
  }
  if (heap == nullptr && peer != instance.self()) {
    caller.report(FindingKind::not_symmetric, Gravity::fault,
                  [&] { return caller.not_symmetric(address, "pointer"); });
  } else if (engine == Engine::mte && !instance.on_this_server(peer)) {
    caller.report(FindingKind::unsupported, Gravity::fault, [&]() -> Complaint {
      return {fmt::format("for PE {}, which is on another server, where only RDMA reaches", pe)};
    });
  }
  const std::int64_t distance = std::int64_t{pe} - raw(instance.self());
  return to_pointer(address + distance * instance.device_heap().window().stride);
}

Staging configured_staging(Engine engine) { return Caller().configured(engine); }

// On the cards the setting is a cached store to the PE's one record: the core goes on seeing its
// own value, and the others see that of the last writer.
void configure_staging(Engine engine, Staging staging) {
  const Caller caller;
  caller.block().configured[raw(engine)] = staging;
  caller.instance().published().configure_from_kernel(engine, staging);
}

void enter_frame(int64_t frame) { mark_frame(frame, false); }

void leave_frame(int64_t frame) { mark_frame(frame, true); }

}  // namespace shmsim::shmem
