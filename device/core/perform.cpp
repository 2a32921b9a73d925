#include "device/core/perform.h"

#include <fmt/core.h>
#include <unistd.h>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/order/parking.h"
#include "device/order/scheduler.h"
#include "device/os/address_space.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

Site g_site_of_effect;
const AwaitedCondition* g_awaited = nullptr;

// Most waits are for a peer that needs only a turn on a CPU. Parking and being rung cost more than
// that turn, so a waiter that holds up nothing here first gives way a few times. Only a few: until
// it has parked, its peers wait for it to keep in step.
constexpr int kYieldsBeforeParking = 3;

bool is_alone() {
  return the<Scheduler>().next_time() == kNever && the<Parking>().is_empty() &&
         !settings().takes_turns();
}

[[gnu::noinline]] void check_far_access(const Agent& agent, const Operation& operation,
                                        const Access& access) {
  const GmAddress address{access.extent.start};
  const Window& window = *window_at(address);
  if (agent.name().kind != AgentKind::rdma && !window.spans_servers) {
    fail(FindingKind::unsupported, operation.site,
         fmt::format("{} {} the heap of PE {} in {}, but that PE is on another server",
                     describe(agent), access.writes() ? "writes" : "reads",
                     raw(window.fabric->member(window.owner(address)).number), operation.name),
         {{{}, "only RDMA reaches it: use the aclshmemx_roce_* calls"}});
  }
}

[[gnu::noinline]] void check_peer_access(const Agent& agent, const Operation& operation,
                                         const Access& access) {
  const Window* window = window_at(GmAddress{access.extent.start});
  if (agent.core() != nullptr && window != nullptr && window->fabric == nullptr &&
      !agent.device()->reaches(*window->device)) {
    fail(FindingKind::out_of_bounds, operation.site,
         fmt::format("{} of device {} {} the memory of device {}, which is not its peer",
                     describe(agent), raw(agent.device()->id()),
                     access.writes() ? "writes" : "reads", raw(window->device->id())),
         {{{}, "missing step: call aclrtDeviceEnablePeerAccess before the launch"}});
  }
}

// A device reaches host memory only where that is pinned. An address with no memory at all is left
// to crash, which has words of its own.
[[gnu::noinline]] void check_host_access(const Agent& agent, const Operation& operation,
                                         const Access& access) {
  const GmAddress address{access.extent.start};
  const AgentKind kind = agent.name().kind;
  if (raw(address) / kAbsentPeerBit == 1 && access.extent.bytes() != 0) {
    fail(FindingKind::bad_pe, operation.site,
         fmt::format("{} {} through a pointer that aclshmem_ptr gave for a PE outside the job",
                     describe(agent), access.writes() ? "writes" : "reads"));
  }
  if (kind == AgentKind::host || kind == AgentKind::stream || access.extent.bytes() == 0 ||
      operation.work.kind == WorkKind::prefetch ||
      (agent.core() != nullptr && agent.core()->launch().called_directly) ||
      window_at(address) != nullptr || allocation_at(address) != nullptr ||
      image_segment_at(raw(address)) ||
      count_repeat(FindingKind::out_of_bounds, Gravity::certain, operation.site) ||
      !is_mapped(raw(address))) {
    return;
  }
  report(FindingKind::out_of_bounds, Gravity::certain, operation.site,
         fmt::format("{} {} {} bytes of host memory, which a device cannot reach", describe(agent),
                     access.writes() ? "writes" : "reads", access.extent.bytes()),
         {{{}, "missing step: copy the data to memory from aclrtMalloc or aclshmem_malloc"}});
}

// Behind a pinned block's last page lies the rest of this process, the machine included.
[[gnu::noinline]] void check_pinned_write(const Agent& agent, const Operation& operation,
                                          const Extent& extent) {
  const Allocation* block = allocation_at(GmAddress{extent.start});
  if (block == nullptr || block->kind != AllocationKind::pinned || extent.bytes() == 0) {
    return;
  }
  const std::uint64_t end = raw(block->range.end());
  if (extent.end() > round_up(end, static_cast<std::uint64_t>(::getpagesize()))) {
    fail(FindingKind::out_of_bounds, operation.site,
         fmt::format("{} writes {} bytes past the end of a pinned block in {}", describe(agent),
                     extent.end() - end, operation.name),
         {{block->call.site.locate(),
           fmt::format("{} allocated its {} bytes here", block->call.name, block->range.bytes)}});
  }
}

// Memory that is mapped in pieces is contiguous only where the pieces' blocks adjoin.
[[gnu::noinline]] void resolve_alias(const Operation& operation, Extent& extent) {
  const GmAddress start = the<GlobalMemory>().unaliased(GmAddress{extent.start});
  const std::uint64_t reach = extent.end() - 1 - extent.start;
  const GmAddress last = the<GlobalMemory>().unaliased(GmAddress{extent.end() - 1});
  if (raw(start) != extent.start && raw(last) != extent.end() - 1 && last != start + reach) {
    fail(FindingKind::unsupported, operation.site,
         fmt::format("{} spans two mappings of physical memory, which shmsim lacks",
                     operation.name));
  }
  extent.start = raw(start);
}

}  // namespace

void find_homes(const Agent& agent, Operation& operation) {
  for (Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      if (!the<GlobalMemory>().aliases.empty()) [[unlikely]] {
        resolve_alias(operation, access.extent);
      }
      access.home = the<GlobalMemory>().home_of(GmAddress{access.extent.start});
      if (access.home.is_far) [[unlikely]] {
        check_far_access(agent, operation, access);
      } else if (access.home.kind == Home::Kind::host) [[unlikely]] {
        check_host_access(agent, operation, access);
        if (access.writes()) {
          check_pinned_write(agent, operation, access.extent);
        }
      } else if (Device::several_exist()) [[unlikely]] {
        check_peer_access(agent, operation, access);
      }
    }
  }
}

Site site_of_effect() { return g_site_of_effect; }

void apply_announced(Agent& agent, const Operation& operation, const Charge& charge, Time start,
                     EffectRef effect) {
  Core* core = agent.core();
  if (core != nullptr) {
    core->parts().polls.note(operation);
  }
  the<Backlogs>().make_way(core, operation);
  if (agent.observed()) [[unlikely]] {
    announce(&Observer::on_operation_begin, agent, operation);
  }
  Port port(the<GlobalMemory>(), agent, start, charge.done, core ? core->buffers() : nullptr);
  g_site_of_effect = operation.site;
  effect(port);
  g_site_of_effect = Site();
  const Duration waited = port.done() - charge.done;
  agent.occupy(charge.released + waited, port.done());
  if (agent.observed()) [[unlikely]] {
    const Outcome outcome{start + waited,       port.done(),        charge.l2_hit_bytes,
                          charge.l2_miss_bytes, port.latest_read(), waited};
    announce(&Observer::on_operation_end, agent, operation, outcome);
  }
}

void perform(Agent& agent, Device& device, Operation& operation, EffectRef effect) {
  const Time start = agent.free_at();
  the<Scheduler>().pace(start);
  find_homes(agent, operation);
  const AgentKind kind = agent.name().kind;
  const auto pause = [&](Time time) {
    the<Scheduler>().forgo_lead();
    the<Scheduler>().pace(time);
  };
  const auto seat = kind == AgentKind::pipe ? std::optional(seat_of(*agent.core())) : std::nullopt;
  const Charge charge = kind == AgentKind::pipe && !operation.stages
                            ? device.timing().charge(kind, operation, start, seat)
                            : device.timing().charge_in_pieces(kind, operation, start, seat, pause);
  the<Scheduler>().share_after(charge.released - start);
  apply_announced(agent, operation, charge, start, effect);
}

const AwaitedCondition* awaited_condition() { return g_awaited; }

void wait_for_memory(Agent& waiter, Device& device, GmRange range, const WaitReason& reason,
                     AwaitedCondition satisfied) {
  range.start = the<GlobalMemory>().unaliased(range.start);
  Watch watch{range, std::vector<std::byte>(range.bytes)};
  the<Scheduler>().pace(waiter.now());
  for (int yields = 0;;) {
    the<GlobalMemory>().peek(watch.seen.data(), range);
    if (satisfied(watch.seen)) {
      break;
    }
    if (the<Scheduler>().run_queued_work()) {
      continue;
    }
    if (++yields > kYieldsBeforeParking || !is_alone() || !the<Scheduler>().give_way()) {
      the<Parking>().park(waiter.now(), reason, {&watch, 1});
    }
  }
  // Only the read that succeeds is charged, so the time does not depend on how many failed.
  Operation read("wait", Pipe::scalar);
  read.reads(range);
  read.site = reason.site;
  read.signals = true;
  find_homes(waiter, read);
  const Time start = waiter.free_at();
  const Charge charge = device.timing().charge(waiter.name().kind, read, start);
  const std::vector<std::byte> accepted = waiter.observed() ? watch.seen : std::vector<std::byte>();
  g_awaited = &satisfied;
  apply_announced(waiter, read, {charge.done, charge.done}, start,
                  [&](Port& port) { port.read(watch.seen.data(), range.start, range.bytes); });
  g_awaited = nullptr;
  if (waiter.observed()) {
    satisfied(accepted);  // Callers keep what it was given last.
  }
  waiter.advance_to(waiter.now());
}

}  // namespace shmsim
