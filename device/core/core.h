// One AI core while it runs a block: what the Ascend C and SHMEM interfaces are built from.
//
// The kernel's code is the scalar unit, and runs on a fiber. The other pipes are queues of
// self-contained records. In a plain run a record executes at issue if its queue is empty; a wait
// for a flag stalls its pipe, not the core. When operations run late, records execute only once
// something cannot go on without them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "device/base/operation.h"
#include "device/core/kept_effect.h"
#include "device/core/launch.h"
#include "device/core/perform.h"
#include "device/findings/finding.h"
#include "device/order/agent.h"
#include "device/order/attachments.h"
#include "device/timing/chip.h"
#include "shmsim/abi.h"

namespace shmsim {

struct CoreParts;

// Who meets at a cross-core flag; the numbers are the API's modes.
enum class CrossCoreMode : std::uint8_t {
  same_type = 0,    // All cube cores, or all vector cores.
  vector_pair = 1,  // The two vector cores of a pair.
  whole_pair = 2,   // The cube core and both its vector cores.
  one_vector = 4,   // The cube core and one of them.
};

// How the scalar unit makes an access.
struct ScalarAccess {
  bool via_tensor = false;
  bool bypass_cache = false;
  bool signals = false;
  bool stages = false;
  bool loose = false;
  bool sums = false;
};

class Core {
 public:
  // In kernel code only.
  static Core& current() { return *current_; }
  static bool in_kernel() { return current_ != nullptr; }

  Core(Device& device, CoreType type, std::uint32_t physical_index);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  Device& device() const { return device_; }
  const Chip& chip() const { return chip_; }
  CoreType type() const { return type_; }
  std::uint32_t physical_index() const { return physical_index_; }  // Among its type.
  const Launch& launch() const { return *launch_; }
  abi::CoreRegisters& registers() { return registers_; }
  const abi::CoreRegisters& registers() const { return registers_; }
  std::uint32_t index() const;  // GetBlockIdx().
  // A vector core's cube core, or a cube core's vector core. Null if it is not running.
  Core* partner(std::uint32_t sub_block) const;
  // Work for a pipe that the core lacks is meant for the other type.
  bool has(Pipe pipe) const { return agents_[raw(pipe)] != nullptr; }
  bool has(Space space) const { return buffers_[raw(space)] != nullptr; }
  std::uint64_t capacity(Space space) const { return capacities_[raw(space)]; }  // For this kernel.
  // For an access past that: whether it may go on in the reserved top of UB, which then counts too.
  bool enters_reserved_ub(Space space, std::uint64_t start, std::uint64_t end);
  Agent& agent(Pipe pipe = Pipe::scalar) const { return *agents_[raw(pipe)]; }

  // The user's line that is running.
  Site site() const {
    return launch_->internal ? launch_->site : Site(registers_.site, registers_.callers);
  }

  // State of this block on this core, such as a mask or a TPipe. It ends with the block.
  template <typename State>
  State& state() {
    return block_state_.get<State>();
  }

  // State that all cores of the launch share. It ends with the kernel.
  Attachments& launch_state() const;

  // ---- Operations ----

  // Hands an operation to its pipe. `effect(Port&)` may run much later, so it holds copies of what
  // it needs, and touches only the announced bytes. If it writes only the cube's buffers, it may
  // run on any thread. An operation for a pipe or a buffer that this core lacks does nothing. One
  // that leaves a buffer ends the run as out-of-bounds.
  template <typename Effect>
  void issue(Operation& operation, Effect&& effect) {
    switch (admit(operation)) {
      case Admission::now:
        execute(operation, effect);
        break;
      case Admission::kept:
        keep(operation, KeptEffect(std::forward<Effect>(effect)));
        break;
      case Admission::dropped:
        break;
    }
  }

  // Runs user code as work of the vector pipe, once that pipe reaches it: a SIMD or SIMT vector
  // function. Its loads and stores count as the vector pipe's, and are announced as they happen.
  // Operations that it issues execute at once.
  void run_on_vector_pipe(const char* name, WorkKind work, FunctionRef<void()> body);
  // The same in two steps. False if the core has no such pipe or is on it; then do not leave.
  bool enter_vector_pipe(const char* name, WorkKind work);
  void leave_vector_pipe();

  // ---- Order between pipes ----

  void set_flag(Pipe from, Pipe to, EventId id);
  void wait_flag(Pipe from, Pipe to, EventId id);
  void order(Pipe before, Pipe after);  // A set and its wait, using no event id.
  void barrier(Pipe pipe);              // Between the earlier and later work of one pipe.
  void barrier_all();

  // One of 64 locks that pipes take in the order in which the kernel asked for them.
  void lock(Pipe pipe, std::uint32_t id);
  void unlock(Pipe pipe, std::uint32_t id);

  // ---- Order between cores ----

  void set_cross_core_flag(CrossCoreMode mode, Pipe pipe, EventId id);
  void wait_cross_core_flag(Pipe pipe, EventId id);
  // Drains the pipes, unless told not to, and waits for the launch's other vector cores, or for
  // all its cores.
  void sync_all(bool vector_only, bool drain_pipes = true);

  // ---- The scalar unit ----

  void load(void* into, GmAddress from, std::uint64_t bytes, ScalarAccess how = {});
  void store(GmAddress to, const void* from, std::uint64_t bytes, ScalarAccess how = {});
  void load(void* into, LocalAddress ub, std::uint64_t bytes, ScalarAccess how = {});
  void store(LocalAddress ub, const void* from, std::uint64_t bytes, ScalarAccess how = {});
  // A scalar atomic on one word of GM. It bypasses the cache.
  void update(GmRange word, FunctionRef<void(std::byte*)> change, ScalarAccess how = {});

  // Synchronises as for GetValue and SetValue, ahead of an access through a plain reference.
  void expect_tensor_access(Space space, std::uint64_t start, std::uint64_t bytes);

  // dcci: write back and invalidate the lines of a range, or all lines.
  void flush_cache(GmRange range);
  void flush_whole_cache();

  // A library wait: flushes the range's lines, then waits as wait_for_memory does.
  void wait_until(GmRange range, FunctionRef<std::string()> words, AwaitedCondition satisfied);

  Time now();  // Of the scalar unit, with the instructions run so far.
  void spend(Duration duration);
  // Brings the next loop hook forward, to within so many instructions. That takes no time.
  void shorten_budget(std::int64_t instructions);

  // ---- Faults ----

  // Reports at the running line. The text completes "PE 1 core 0 ...", and is worded only once.
  void report(FindingKind kind, Gravity gravity, FunctionRef<std::string()> text);
  [[noreturn]] void fail(FindingKind kind, const std::string& text);
  // Stops the kernel as the hardware does; its stream reports the fault.
  [[noreturn]] void trap(std::string message);

  // ---- For the machine itself ----

  std::byte* buffer(Space space) const { return buffers_[raw(space)]; }
  std::byte* const* buffers() const { return buffers_.data(); }
  CoreParts& parts() const { return *parts_; }
  static void make_current(Core* core);
  static bool run_queued_work(Core& core);
  void assign(const Launch& launch, std::uint32_t block, std::uint32_t sub_block,
              std::uint32_t sub_blocks);
  void begin_block();   // On the block's fiber, as is the next.
  void end_block();     //
  void forget_block();  // Also for one that was stopped.

 private:
  enum class Admission : std::uint8_t { now, kept, dropped };

  Admission admit(Operation& operation);
  void execute(Operation& operation, EffectRef effect);
  void keep(Operation& operation, KeptEffect effect);
  __attribute__((noinline)) void set_flag_in_full(Pipe from, Pipe to, EventId id);
  __attribute__((noinline)) void wait_flag_in_full(Pipe from, Pipe to, EventId id);

  static inline Core* current_ = nullptr;

  abi::CoreRegisters registers_{};
  Device& device_;
  const Chip& chip_;
  CoreType type_;
  std::uint32_t physical_index_;
  const Launch* launch_ = nullptr;
  std::array<std::byte*, kSpaceCount> buffers_{};
  std::array<std::uint64_t, kSpaceCount> capacities_{};
  std::array<std::shared_ptr<Agent>, kPipeCount> agents_;
  Attachments block_state_;
  std::unique_ptr<CoreParts> parts_;
};

}  // namespace shmsim
