// Everything that one process simulates. Only the machine's own files see it whole.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "device/host/coordinator.h"
#include "device/host/host_threads.h"
#include "device/memory/global_memory.h"
#include "device/order/agent.h"
#include "device/order/attachments.h"
#include "device/order/chaos.h"
#include "device/order/observer.h"
#include "device/order/parking.h"
#include "device/order/scheduler.h"
#include "device/os/yielder.h"
#include "device/settings/settings.h"

namespace shmsim {

class CommandQueue;

// Never destroyed: its thread runs until the process ends.
struct Machine {
  // Stops a fiber for good, wherever it waits.
  void abandon(Fiber& fiber) {
    parking.forget(fiber);
    scheduler.abandon(fiber);
  }

  Scheduler scheduler{settings().takes_turns()};
  GlobalMemory memory;
  Site operation_site;  // Of the effect that is running, in case it crashes.
  std::optional<PeId> pe;
  Parking parking;
  Yielder yielder{/*times_one_in=*/16};  // For fibers that wait for a peer.
  Chaos chaos{settings().seed};
  HostThreads hosts;
  Coordinator coordinator;
  std::vector<std::unique_ptr<Observer>> observers;
  std::deque<Agent> agents;
  std::map<DeviceId, Device*> devices;
  std::vector<CommandQueue*> held_queues;  // Engines whose commands wait as long as they can.
  Attachments attachments;
};

namespace detail {
inline std::atomic<Machine*> g_machine __attribute__((visibility("hidden"))) = nullptr;
}

// It must have been started.
inline Machine& machine() { return *detail::g_machine.load(std::memory_order_relaxed); }

void start_machine();

// When the process began, or was forked.
WallClock::time_point process_start();

}  // namespace shmsim
