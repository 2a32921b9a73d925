// Puts, gets and signals: which engine carries each, and what the call waits for.
#include <fmt/core.h>

#include "runtime/aclshmem/kernel/engines.h"
#include "runtime/aclshmem/kernel/mte.h"

namespace shmsim::shmem {
namespace {

Engine engine_for(const Caller& caller, const Transfer& transfer) {
  const PeId pe = caller.peer(transfer.pe);
  if (!transfer.shape.strided && !transfer.to.in_ub && !transfer.from.in_ub) {
    for (const Engine engine : {Engine::sdma, Engine::udma, Engine::mte, Engine::rdma}) {
      if (caller.instance().reaches(engine, pe)) {
        return engine;
      }
    }
  }
  return Engine::mte;
}

void start(const Caller& caller, Engine engine, const Transfer& transfer, Staging staging,
           Choice choice) {
  const auto route = find_route(caller, engine, transfer, choice);
  if (!route) {
    return;
  }
  if (engine != Engine::mte) {
    post_copy(caller, engine, *route, staging);
  } else if (transfer.to.in_ub || transfer.from.in_ub) {
    copy_with_ub(caller, *route);
  } else if (transfer.shape.strided) {
    copy_rows(caller, *route, staging);
  } else {
    copy_in_chunks(caller, *route, staging);
  }
}

Engine start_as_configured(const Caller& caller, const Transfer& transfer) {
  const Engine engine = engine_for(caller, transfer);
  start(caller, engine, transfer, caller.configured(engine), Choice::library);
  return engine;
}

// The whole line is written back, with whatever else this core has cached of it.
void store_and_flush(Core& core, GmRange word, std::uint64_t bits, ScalarAccess how) {
  core.store(word.start, &bits, word.bytes, how);
  core.flush_cache(word);
}

GmRange word_on(const Caller& caller, PeId pe, const void* symmetric, std::uint64_t bytes,
                const char* role) {
  return {caller.on_peer(pe, {gm_address(symmetric), bytes}, role), bytes};
}

}  // namespace

void start_transfer(const Transfer& transfer) {
  if (const Caller caller; caller.has_ub()) {
    start_as_configured(caller, transfer);
  }
}

void complete_transfer(const Transfer& transfer) {
  if (const Caller caller; caller.has_ub()) {
    complete(caller, start_as_configured(caller, transfer), caller.peer(transfer.pe));
  } else {
    quiet();
  }
}

void start_element_transfer(const Transfer& transfer) {
  if (const Caller caller; caller.has_ub()) {
    if (const auto route = find_route(caller, Engine::mte, transfer, Choice::library)) {
      copy_elements(caller, *route, caller.configured(Engine::mte));
    }
  }
}

void start_transfer_by(Engine engine, const Transfer& transfer, Staging staging) {
  if (const Caller caller; caller.has_ub()) {
    start(caller, engine, transfer, staging, Choice::program);
  }
}

// The request takes the same time as a direct one.
void start_relayed_transfer(const Transfer& transfer, int relay_pe, Staging staging) {
  const Caller caller;
  const PeId self = caller.instance().self();
  const PeId target = caller.peer(transfer.pe);
  const PeId relay = caller.peer(relay_pe);
  if (target == self || relay == self || relay == target) {
    return caller.report(FindingKind::bad_pe, Gravity::certain, [&]() -> Complaint {
      return {fmt::format("for PE {} by way of PE {}, so the call does nothing", raw(target),
                          raw(relay)),
              {advice("the caller, the relay and the target must be three different PEs")}};
    });
  }
  start_transfer_by(Engine::udma, transfer, staging);
}

void start_rdma(Direction direction, const void* on_peer, const void* here, uint64_t bytes,
                int pe) {
  const Caller caller;
  const Heap& heap = caller.instance().device_heap();
  const GmAddress symmetric = heap.own().start + (gm_address(on_peer) - heap.base(caller.peer(pe)));
  const Side remote = {raw(symmetric)};
  const Side local = {raw(gm_address(here))};
  const bool puts = direction == Direction::put;
  start_transfer_by(Engine::rdma,
                    {direction, puts ? remote : local, puts ? local : remote, {1, bytes}, pe},
                    caller.configured(Engine::rdma));
}

void put_value(void* symmetric, uint64_t bits, uint32_t bytes, int pe) {
  const Caller caller;
  if (const PeId peer = caller.peer(pe); caller.can_use(Engine::mte, peer)) {
    store_and_flush(caller.core(), word_on(caller, peer, symmetric, bytes, "destination"), bits,
                    {});
  }
}

uint64_t get_value(const void* symmetric, uint32_t bytes, int pe) {
  const Caller caller;
  std::uint64_t bits = 0;
  if (const PeId peer = caller.peer(pe); caller.can_use(Engine::mte, peer)) {
    const GmRange word = word_on(caller, peer, symmetric, bytes, "source");
    caller.core().flush_cache(word);
    caller.core().load(&bits, word.start, bytes);
  }
  return bits;
}

void send_signal(int32_t* symmetric, int32_t value, int operation, int pe) {
  const Caller caller;
  Core& core = caller.core();
  const PeId peer = caller.peer(pe);
  const GmRange word = word_on(caller, peer, symmetric, sizeof value, "signal");
  const auto bits = static_cast<std::uint32_t>(value);
  if (operation != ACLSHMEM_SIGNAL_SET && operation != ACLSHMEM_SIGNAL_ADD) {
    return caller.report(FindingKind::api_misuse, Gravity::certain, [&]() -> Complaint {
      return {fmt::format("with the signal operation {}, so no signal is sent", operation),
              {advice("it must be ACLSHMEM_SIGNAL_SET or ACLSHMEM_SIGNAL_ADD")}};
    });
  }
  if (operation == ACLSHMEM_SIGNAL_ADD) {
    if (caller.has_ub() && caller.can_use(Engine::mte, peer)) {
      core.barrier_all();
      add_by_mte(caller, word, ElementType::int32, bits, true);
      core.barrier_all();
    }
  } else if (caller.instance().on_this_server(peer)) {
    store_and_flush(core, word, bits, {.signals = true});
  } else if (caller.has_ub() && caller.can_use(Engine::rdma, peer)) {
    post_signal(caller, Engine::rdma, peer, caller.configured(Engine::rdma), word, bits);
    complete(caller, Engine::rdma, peer);
  }
}

// A cube core would signal data that it has not sent, so there the whole call does nothing.
void put_with_signal(const Transfer& put, int32_t* symmetric, int32_t value, int operation) {
  if (const Caller caller; caller.has_ub()) {
    start(caller, Engine::mte, put, caller.configured(Engine::mte), Choice::program);
    quiet();
    send_signal(symmetric, value, operation, put.pe);
  }
}

void start_udma_put_with_signal(const Transfer& put, uint64_t* symmetric, uint64_t value,
                                Staging staging) {
  const Caller caller;
  if (const PeId peer = caller.peer(put.pe);
      caller.has_ub() && caller.can_use(Engine::udma, peer)) {
    start(caller, Engine::udma, put, staging, Choice::program);
    post_signal(caller, Engine::udma, peer, {},
                word_on(caller, peer, symmetric, sizeof value, "signal"), value);
  }
}

void quiet() {
  Core& core = Core::current();
  core.barrier_all();
  core.flush_whole_cache();
}

void flush_lines(const void* start, uint64_t bytes) {
  if (bytes != 0) {
    Core::current().flush_cache({gm_address(start), bytes});
  }
}

void flush_whole_cache() { Core::current().flush_whole_cache(); }

}  // namespace shmsim::shmem
