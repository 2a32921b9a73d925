#include "runtime/aclshmem/kernel/engines.h"

#include <fmt/core.h>

#include "device/acl/services.h"
#include "runtime/aclshmem/instance/engine_queues.h"

namespace shmsim::shmem {
namespace {

constexpr std::uint64_t kLongestUdmaRequest = 256 * kMiB;
constexpr std::uint32_t kPrefetch = 6;  // ACLSHMEMCMOTYPE::CMO_TYPE_PREFETCH.

std::uint32_t queue_index(const Caller& caller, Engine engine, PeId pe) {
  return engine == Engine::sdma ? caller.core().index() : raw(pe);
}

void check_buffer(const Caller& caller, Engine engine, Staging staging) {
  const bool sdma = engine == Engine::sdma;
  const std::uint32_t needed = sdma ? ACLSHMEM_SDMA_FLAG_LENGTH : ACLSHMEM_RDMA_MTE_STAGING_UB_SIZE;
  caller.check_staging(staging.offset, needed);
  if (staging.bytes < needed) {
    caller.report(FindingKind::api_misuse, Gravity::fault, [&]() -> Complaint {
      return {fmt::format("with a buffer of {} bytes, but {} needs {}", staging.bytes,
                          name_of(engine), needed)};
    });
  }
  if (sdma && staging.offset % needed != 0) {
    caller.report(FindingKind::misaligned, Gravity::fault, [&]() -> Complaint {
      return {fmt::format("with a buffer at UB offset {}, but SDMA needs a multiple of {}",
                          staging.offset, needed)};
    });
  }
}

// Reports a call that SDMA would drop.
bool has_sdma_queue(const Caller& caller, Gravity gravity) {
  if (!caller.instance().enabled(Engine::sdma)) {
    caller.report(FindingKind::unsupported, gravity, [] { return not_enabled(Engine::sdma); });
    return false;
  }
  if (caller.core().index() >= ACLSHMEM_MAX_AIV_PER_NPU) {
    caller.report(FindingKind::unsupported, gravity, []() -> Complaint {
      return {"on a core that has no SDMA queue, so the call does nothing",
              {advice("only cores whose GetBlockIdx() is below 48 have one")}};
    });
    return false;
  }
  return true;
}

// The cores of a PE share a peer's queue without a lock.
void check_sole_user(const Caller& caller, Engine engine, PeId pe, const EngineQueue& queue) {
  Core& core = caller.core();
  const bool in_flight = !queue.commands.idle() || queue.commands.agent().now() > core.now();
  if (queue.poster && queue.poster != &core && queue.launch == &core.launch() && in_flight) {
    caller.report(FindingKind::api_misuse, Gravity::fault, [&]() -> Complaint {
      return {fmt::format("while another core's {} request to PE {} is in flight", name_of(engine),
                          raw(pe)),
              {{queue.posted_at.locate(),
                fmt::format("core {} made that request here", queue.commands.agent().name().index)},
               advice("give each peer to one core, or hand it over after that engine's quiet")}};
    });
  }
}

void submit(const Caller& caller, Engine engine, PeId pe, Staging staging,
            std::function<void(Agent&)> request) {
  Core& core = caller.core();
  if (engine == Engine::sdma) {
    quiet();
  }
  if (engine != Engine::udma || staging.bytes != 0) {
    check_buffer(caller, engine, staging);
    constexpr std::uint64_t kDoorbell = 1;
    core.store(LocalAddress{staging.offset}, &kDoorbell, sizeof kDoorbell, {.stages = true});
  }
  EngineQueue& queue = EngineQueues::of(core.device()).get(engine, queue_index(caller, engine, pe));
  if (engine != Engine::sdma) {
    check_sole_user(caller, engine, pe, queue);
  }
  queue.poster = &core;
  queue.launch = &core.launch();
  queue.posted_at = core.site();
  queue.commands.agent().rename(core.index());
  core.spend(core.device().timing().overhead(Overhead::engine_post));
  queue.commands.submit(core.agent(), {caller.call().name, core.site(), std::move(request)});
}

// Reports a copy that the engine would drop.
bool carries(const Caller& caller, Engine engine, const Route& route) {
  if (engine == Engine::sdma && caller.on_950()) {
    caller.report(FindingKind::unsupported, Gravity::certain, [&]() -> Complaint {
      return {fmt::format("to copy by SDMA, which an {} cannot", caller.core().chip().soc_name),
              {advice("use MTE or UDMA; once SDMA is enabled, the generic calls prefer it too")}};
    });
    return false;
  }
  if (engine == Engine::udma && route.row_bytes > kLongestUdmaRequest) {
    caller.report(FindingKind::unsupported, Gravity::certain, [&]() -> Complaint {
      return {
          fmt::format("for {} bytes, but one UDMA request moves at most 256 MiB", route.row_bytes),
          {advice("split the transfer")}};
    });
    return false;
  }
  return engine != Engine::sdma || has_sdma_queue(caller, Gravity::certain);
}

}  // namespace

void post(const Caller& caller, Engine engine, PeId pe, Staging staging, Operation operation,
          std::function<void(Port&)> effect) {
  operation.site = caller.core().site();
  submit(caller, engine, pe, staging,
         [operation, effect = std::move(effect)](Agent& queue) mutable {
           if (operation.signals) {
             queue.advance_to(queue.now());  // It does not overtake the data before it.
           }
           perform(queue, *queue.device(), operation, effect);
         });
}

void post_copy(const Caller& caller, Engine engine, const Route& route, Staging staging) {
  if (carries(caller, engine, route)) {
    const GmRange to = route.target();
    const GmRange from = route.source();
    post(caller, engine, route.pe, staging,
         Operation(caller.call().name, Pipe::scalar).reads(from).writes(to),
         [to, from](Port& port) { port.copy(to.start, from.start, to.bytes); });
  }
}

void post_signal(const Caller& caller, Engine engine, PeId pe, Staging staging, GmRange word,
                 std::uint64_t bits) {
  Operation operation(caller.call().name, Pipe::scalar);
  operation.writes(word).signals = true;
  post(caller, engine, pe, staging, operation,
       [word, bits](Port& port) { port.write(word.start, &bits, word.bytes); });
}

void complete(const Caller& caller, Engine engine, PeId pe) {
  Core& core = caller.core();
  if (engine == Engine::mte) {
    return quiet();
  }
  core.spend(core.device().timing().overhead(Overhead::cached_gm_access));
  EngineQueues::of(core.device())
      .drain(engine, queue_index(caller, engine, pe), core.agent(), core.site());
}

void maintain_l2(const void* start, uint64_t bytes, uint32_t cmo_type, Staging staging) {
  const Caller caller;
  if (!caller.has_ub() || !has_sdma_queue(caller, Gravity::fault) || bytes == 0) {
    return;
  }
  if (cmo_type != kPrefetch) {
    return caller.report(FindingKind::unsupported, Gravity::fault, []() -> Complaint {
      return {"for something other than CMO_TYPE_PREFETCH, so the call does nothing"};
    });
  }
  Operation prefetch(caller.call().name, Pipe::scalar, {WorkKind::prefetch});
  prefetch.touch(Space::gm, AccessMode::read, Extent::contiguous(raw(gm_address(start)), bytes),
                 true);
  post(caller, Engine::sdma, {}, staging, prefetch, [](Port&) {});
}

void quiet_sdma(Staging staging) {
  const Caller caller;
  if (caller.has_ub() && has_sdma_queue(caller, Gravity::fault)) {
    check_buffer(caller, Engine::sdma, staging);
    complete(caller, Engine::sdma, {});
  }
}

void record_sdma_notify(Staging staging) {
  const Caller caller;
  if (caller.has_ub() && has_sdma_queue(caller, Gravity::certain)) {
    void* notify = caller.instance().host_state().notify_arr[caller.core().index()];
    submit(caller, Engine::sdma, {}, staging,
           [notify](Agent& queue) { acl::record_notify(queue, notify); });
  }
}

void quiet_peer(Engine engine, int pe) {
  const Caller caller;
  if (caller.has_ub() && caller.can_use(engine, caller.peer(pe))) {
    complete(caller, engine, caller.peer(pe));
  }
}

}  // namespace shmsim::shmem
