#include "device/ascendc/simt/thread_block.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "device/ascendc/simt/short_turns.h"
#include "device/order/observer.h"
#include "device/os/coroutine.h"

namespace shmsim::simt {
namespace {

namespace context = boost::context::detail;

struct SweepsOfLaunch {
  decltype(Closure::call) last_swept = nullptr;
  std::vector<std::unique_ptr<Sweep>> spare;  // The last is still in the host's caches.
};

}  // namespace

ThreadBlock& ThreadBlock::current() {
  Core& core = Core::current();
  ThreadBlock& block = of(core);
  if (!block.is_running()) {
    core.fail(FindingKind::api_misuse, "calls a SIMT function, but is not running SIMT threads");
  }
  return block;
}

void ThreadBlock::run(Core& core, dim3 shape, Closure body) {
  const std::uint64_t count = std::uint64_t{shape.x} * shape.y * shape.z;
  if (count == 0 || count > kMaxThreadsPerBlock ||
      std::max({shape.x, shape.y, shape.z}) > kMaxThreadsPerBlock) {
    core.fail(FindingKind::api_misuse,
              fmt::format("starts {} x {} x {} threads, but a block has 1 to {}", shape.x, shape.y,
                          shape.z, kMaxThreadsPerBlock));
  }
  if (is_running()) {
    core.fail(FindingKind::api_misuse, "starts threads from within a thread");
  }
  core_ = &core;
  registers_ = &core.registers();
  // The lower half of what is free, so that an overflow meets the core's guard.
  const std::uint64_t free =
      reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - registers_->stack_low;
  stack_ = {reinterpret_cast<std::byte*>(registers_->stack_low), round_down(free / 2, 64)};
  std::ranges::copy(std::array{shape.x, shape.y, shape.z}, registers_->thread_count);
  const std::uint64_t core_limit =
      std::exchange(registers_->card_stack_limit, core.launch().settings.thread_stack_bytes);
  const std::uint64_t core_used = registers_->card_stack_used;
  body_ = &body;
  const Thread start{registers_->site, registers_->callers};
  meter_.emplace(core, static_cast<std::uint32_t>(count));
  offer_ = Offer::awaited;
  bool have_met = true;
  do {
    if (have_met) {
      meter_->pass_barrier();
      announce(&Observer::on_thread_barrier, core);
    }
    run_round(static_cast<std::uint32_t>(count), start);
    have_met = !wake(threads_, State::yielded);
    if (have_met && !wake(threads_, State::at_barrier)) {
      threads_ = std::vector<Thread>();  // The next core finds this memory in the host's caches.
      meter_->warps().end();
    }
    registers_->site = start.site;
    registers_->callers = start.callers;
    meter_->charge();
  } while (!threads_.empty());
  body_ = nullptr;
  registers_->deciding = 0;
  registers_->thread_count[0] = 0;
  registers_->card_stack_limit = core_limit;
  registers_->card_stack_used = core_used;
}

void ThreadBlock::run_round(std::uint32_t count, const Thread& start) {
  if (threads_.empty() && core_->launch_state().get<SweepsOfLaunch>().last_swept == body_->call) {
    ask_for_sweep(start);
  }
  if (threads_.empty() && offer_ != Offer::taken) {  // It may sweep all the others.
    resume(threads_.emplace_back(start));
  }
  if (offer_ == Offer::taken) {
    return meter_->leave_warp();
  }
  for (std::uint32_t first = 0; first < count; first += kWarpLanes) {
    const std::uint32_t end = std::min(first + kWarpLanes, count);
    if (threads_.size() < end) {
      threads_.reserve(first == 0 ? end : count);
      threads_.resize(end, start);
    }
    run_warp(std::span(threads_).subspan(first, end - first));
  }
}

// Code that has once offered a sweep does so before all else, and then returns if it is told to. So
// it needs no context of its own for that.
void ThreadBlock::ask_for_sweep(const Thread& start) {
  offer_ = Offer::asked_for;
  load_registers(0, start);
  body_->call(body_->object);
  meter_->leave_thread();
}

bool ThreadBlock::take_offer(const abi::Sweep& code, const void* arguments) {
  if (core_->agent().observed() || offer_ == Offer::declined) {
    return false;
  }
  const bool was_asked_for = offer_ == Offer::asked_for;
  auto& [last_swept, spare] = core_->launch_state().get<SweepsOfLaunch>();
  if (spare.empty()) {
    spare.push_back(std::make_unique<Sweep>());
  }
  sweep_ = std::move(spare.back());
  spare.pop_back();
  offer_ = sweep_->try_run(*core_, *meter_, code, arguments) ? Offer::taken : Offer::declined;
  spare.push_back(std::move(sweep_));
  if (offer_ == Offer::taken) {
    last_swept = body_->call;
  }
  return offer_ == Offer::taken || was_asked_for;
}

void ThreadBlock::run_warp(std::span<Thread> warp) {
  do {
    for (Thread& thread : warp) {
      if (thread.state == State::ready) {
        resume(thread);
      }
    }
  } while (show_clock(warp) || open_meeting(warp));
  meter_->leave_warp();
}

// The lanes read the clock together, but wait for none that cannot go on.
bool ThreadBlock::show_clock(std::span<Thread> warp) {
  if (!std::exchange(reads_clock_, false)) {
    return false;
  }
  wake(warp, State::at_clock);
  meter_->leave_warp();
  meter_->charge();
  return true;
}

// The lanes that are furthest behind go on, once no other lane can still join them.
bool ThreadBlock::open_meeting(std::span<Thread> warp) {
  std::uint32_t lowest = std::numeric_limits<std::uint32_t>::max();
  for (const Thread& thread : warp) {
    if (thread.state == State::yielded) {
      return false;
    }
    if (thread.state == State::at_meeting) {
      lowest = std::min(lowest, thread.position);
    }
  }
  meeting_ = {};
  for (std::uint32_t lane = 0; lane < warp.size(); ++lane) {
    if (warp[lane].state == State::at_meeting && warp[lane].position == lowest) {
      meeting_.lanes |= 1U << lane;
      meeting_.values[lane] = warp[lane].value;
      warp[lane].state = State::ready;
    }
  }
  return meeting_.lanes != 0;
}

bool ThreadBlock::wake(std::span<Thread> threads, State waiting) {
  bool any = false;
  for (Thread& thread : threads) {
    if (thread.state == waiting) {
      thread.state = State::ready;
      any = true;
    }
  }
  return any;
}

void ThreadBlock::load_registers(std::uint32_t number, const Thread& thread) {
  running_ = number;
  const std::uint32_t* count = registers_->thread_count;
  const std::uint32_t row = running_ < count[0] ? 0 : running_ / count[0];
  const std::uint32_t plane = row < count[1] ? 0 : row / count[1];
  registers_->thread_index[0] = running_ - row * count[0];
  registers_->thread_index[1] = row - plane * count[1];
  registers_->thread_index[2] = plane;
  registers_->deciding = thread.deciding;
  registers_->card_stack_used = thread.card_stack_used;
  registers_->site = thread.site;
  registers_->callers = thread.callers;
  meter_->enter_thread(running_);
}

void ThreadBlock::resume(Thread& thread) {
  load_registers(static_cast<std::uint32_t>(&thread - threads_.data()), thread);
  if (std::exchange(thread.takes_short_turns, false)) {
    core_->shorten_budget(kShortTurnInstructions);
  }

  std::byte* top = stack_.data() + stack_.size();
  if (thread.context == nullptr) {
    thread.context = context::make_fcontext(top, stack_.size(), enter);
  } else {
    std::memcpy(thread.context, thread.frames.data(), thread.frames.size());
  }
  thread.context = context::jump_fcontext(thread.context, this).fctx;
  meter_->leave_thread();
  forget_frames({static_cast<std::byte*>(thread.context), top});  // All threads share the stack.
  if (thread.state != State::ended) {
    thread.deciding = registers_->deciding;
    thread.card_stack_used = registers_->card_stack_used;
    thread.site = registers_->site;
    thread.callers = registers_->callers;
    thread.frames.assign(static_cast<std::byte*>(thread.context), top);
  }
}

void ThreadBlock::enter(context::transfer_t scheduler) {
  ThreadBlock& block = *static_cast<ThreadBlock*>(scheduler.data);
  block.scheduler_ = scheduler.fctx;
  block.body_->call(block.body_->object);
  block.suspend(State::ended);
  std::abort();  // An ended thread is never resumed.
}

void ThreadBlock::suspend(State state) {
  threads_[running_].state = state;
  scheduler_ = context::jump_fcontext(scheduler_, nullptr).fctx;
}

const Meeting& ThreadBlock::meet(std::uint64_t value) {
  threads_[running_].position = registers_->warp_position;
  threads_[running_].value = value;
  suspend(State::at_meeting);
  return meeting_;
}

void ThreadBlock::wait_for_block() { suspend(State::at_barrier); }

void ThreadBlock::yield(bool for_short_turns) {
  threads_[running_].takes_short_turns = for_short_turns;
  suspend(State::yielded);
}

void ThreadBlock::catch_up() {
  reads_clock_ = true;
  suspend(State::at_clock);
}

}  // namespace shmsim::simt

void shmsim_exceed_launch_bounds(const shmsim::abi::SourceSite* function, uint32_t threads,
                                 uint32_t most) {
  const shmsim::Core& core = shmsim::Core::current();
  const bool is_kernel = core.launch().shape.threads[0] != 0;
  shmsim::fail(
      shmsim::FindingKind::api_misuse, is_kernel ? core.launch().site : core.site(),
      fmt::format("{} starts {} threads in {}, which is compiled for at most {}",
                  describe(core.agent()), threads, function->function, most),
      {{shmsim::Site(function).locate(),
        "__launch_bounds__ or __maxnreg__ sets that number here; without them it is 1024"}});
}
