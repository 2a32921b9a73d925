// How the program's threads reach the machine.
//
// One thread runs the whole machine, so its state needs no locks. A host API call hands that thread
// a function, which runs there on a fiber, and so may wait like any core. The machine starts at the
// first such call, and a forked child starts a new one.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <optional>
#include <type_traits>

#include "device/base/function_ref.h"
#include "device/base/site.h"
#include "device/order/agent.h"
#include "device/order/attachments.h"

namespace shmsim {

// One thread of the program, as the machine sees it during a call.
struct Host {
  Agent& agent;
  HostCall call;
  pthread_t thread{};
  Device* device = nullptr;      // The thread's current device; it stays from call to call.
  Attachments attachments = {};  // What the layers above keep for the thread; it ends with it.
};

// From any thread but the machine's. An exception comes back to the caller.
void run_on_machine(const HostCall& call, FunctionRef<void(Host&)> body);

template <typename Body>
auto on_machine(const HostCall& call, Body body) {
  using Result = std::invoke_result_t<Body, Host&>;
  if constexpr (std::is_void_v<Result>) {
    run_on_machine(call, body);
  } else {
    std::optional<Result> result;
    run_on_machine(call, [&](Host& host) { result.emplace(body(host)); });
    return *std::move(result);
  }
}

// In a host call only: the thread that made it.
const Host& calling_host();

void start_machine();
// As the process exits. Returns the status that it should have, given its findings.
int stop_machine(int status);
// For _exit, which runs no handlers, and may be called in a signal handler or after vfork.
void note_abrupt_exit(int status);

// Whether this process has a machine yet, and whether the caller is its thread.
bool machine_started();
bool on_machine_thread();

// The calling thread's simulated time. It starts nothing.
Time host_time();

// For a call that asks whether work has finished, and is told no. The host's clock moves on, so
// that a loop of such calls cannot hold the device back.
void host_polled(Host& host);

// The calling thread looks again at a word, or gives up its CPU, in the program's own code. One
// that keeps doing so is waiting, and turns go on without it.
enum class Spin : std::uint32_t { look = 1, yield = 100 };
void note_spin(Spin spin);

// While one lives, the calling thread is blocked in another library, waiting for other PEs. It then
// does not hold back their turns, and can be part of a deadlock.
class BlockedOutside {
 public:
  enum class Kind : std::uint8_t {
    collective,      // Over all PEs, which enter these calls in one order.
    point_to_point,  // Any other call that needs a second PE.
    bounded,         // A step of a rendezvous. It has a timeout, so it is never stuck.
  };

  BlockedOutside(const HostCall& call, Kind kind);
  BlockedOutside(const BlockedOutside&) = delete;
  BlockedOutside& operator=(const BlockedOutside&) = delete;
  ~BlockedOutside();

 private:
  bool announced_;  // It starts no machine: a program may still fork.
};

}  // namespace shmsim
