// The SIMT threads of one core.
//
// Threads run one at a time, each until it ends, has to wait or is deep in a long loop. They all
// use the same part of the core's own stack, and a thread that waits has its frames copied aside.
// Waiting therefore costs only the bytes in use, and the kernel's variables stay on the one stack
// that compiled code knows.
//
// On the card the lanes of a warp run in lockstep. Here they are in step only at warp functions and
// barriers.
#pragma once

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "device/ascendc/simt/sweep.h"
#include "device/core/core.h"
#include "device/core/vector_function.h"
#include "shmsim/language.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {

// What the lanes that met at a warp function brought to it.
struct Meeting {
  std::uint32_t lanes = 0;
  std::array<std::uint64_t, kWarpLanes> values{};
};

class ThreadBlock {
 public:
  static ThreadBlock& of(Core& core) { return core.state<ThreadBlock>(); }
  // Ends the run if the caller is not a thread.
  static ThreadBlock& current();

  void run(Core& core, dim3 shape, Closure body);
  bool is_running() const { return body_ != nullptr; }

  // ---- For the running thread ----

  // For the first, as it starts. True if it must end at once, as when all threads have then run.
  bool take_offer(const abi::Sweep& code, const void* arguments);
  std::uint32_t lane() const { return running_ % kWarpLanes; }
  // The result lasts until the thread next waits.
  const Meeting& meet(std::uint64_t value);
  void wait_for_block();  // Threads that have ended are not waited for.
  void yield(bool for_short_turns);
  void catch_up();  // Brings the clock up to the work of its warp.

 private:
  enum class State : std::uint8_t { ready, yielded, at_clock, at_meeting, at_barrier, ended };

  struct Thread {
    // Its own values of the core's registers.
    const abi::SourceSite* site;
    const abi::CallChain* callers;
    State state = State::ready;
    bool takes_short_turns = false;
    std::uint32_t position = 0;
    std::uint32_t deciding = 0;
    std::uint64_t value = 0;
    std::uint64_t card_stack_used = 0;
    // Null before the start. It is also the lowest address of the frames.
    boost::context::detail::fcontext_t context = nullptr;
    std::vector<std::byte> frames = {};
  };

  [[noreturn]] static void enter(boost::context::detail::transfer_t scheduler);
  void ask_for_sweep(const Thread& start);
  void run_round(std::uint32_t count, const Thread& start);
  void run_warp(std::span<Thread> warp);
  bool open_meeting(std::span<Thread> warp);
  bool show_clock(std::span<Thread> warp);
  static bool wake(std::span<Thread> threads, State waiting);
  void load_registers(std::uint32_t number, const Thread& thread);
  void resume(Thread& thread);
  void suspend(State state);

  Core* core_ = nullptr;
  abi::CoreRegisters* registers_ = nullptr;
  std::optional<ThreadMeter> meter_;
  const Closure* body_ = nullptr;
  std::span<std::byte> stack_;
  std::vector<Thread> threads_;   // A warp joins them as it starts.
  std::unique_ptr<Sweep> sweep_;  // Not on the stack, which a kernel that is stopped never unwinds.
  enum class Offer : std::uint8_t { awaited, asked_for, declined, taken };
  Offer offer_ = Offer::awaited;
  std::uint32_t running_ = 0;
  bool reads_clock_ = false;  // Some lane of the running warp.
  boost::context::detail::fcontext_t scheduler_ = nullptr;
  Meeting meeting_;
};

}  // namespace shmsim::simt
