// The boundary between compiled kernels and the simulator. The compiler plugin emits these records
// and calls; everything behind them is in the library.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Marks a function that is compiled in libshmsim and that kernels call, or an inline function for
// both host and device code.
#ifdef SHMSIM_KERNEL_LANGUAGE
#define SHMSIM_HOST_DEVICE __attribute__((host, device))
#else
#define SHMSIM_HOST_DEVICE
#endif

namespace shmsim::abi {

// Raised when a record or a hook below changes. A kernel of another version is refused at launch.
inline constexpr uint32_t kVersion = 5;

// A place in the user's code: never inside shmsim's headers or the system's.
struct SourceSite {
  const char* file;
  const char* function;  // Qualified, without parameters.
  const char* callee;    // What is called here, as the user spells it; null for a load or store.
  uint32_t line;
  uint32_t column;
  const SourceSite* inlined_at = nullptr;  // The call that this copy of `function` stands for.
};

// The calls in the user's code that were not inlined and have not returned, innermost first. Equal
// chains have one address, and last as long as the process.
struct CallChain {
  const SourceSite* call;
  const CallChain* outer;
};

enum class Arch : uint32_t { dav_2002 = 2002, dav_2201 = 2201, dav_3510 = 3510 };

// Which cores one block of a kernel occupies; the numbers are cube and vector cores.
enum class KernelType : uint32_t {
  vector_only,
  cube_only,
  mix_0_1,
  mix_1_0,
  mix_1_1,
  mix_1_2,
  unified,  // dav-2002: one core owns every buffer, and runs the vector entry.
};

// The address spaces of the qualifiers. A pointer into one holds an offset.
enum class AddressSpace : uint32_t { generic, ub, l1, l0a, l0b, l0c, bias, fixpipe, ssbuf };

// A plain pointer into UB is its offset with this bit set.
inline constexpr uint64_t kUbWindow = uint64_t{1} << 62;
// A negative offset borrows from that bit, and is still a fault in UB.
constexpr bool is_in_ub_window(uint64_t address) { return address >= kUbWindow / 2; }

enum KernelFlag : uint32_t {
  kAutoSync = 1U << 0,               // The compiler orders tensor element access against the pipes.
  kFlushCacheAtExit = 1U << 1,       // Dirty scalar lines are written back when a block ends.
  kStartTogether = 1U << 2,          // No block starts until there are cores for all.
  kStartsThreads = 1U << 3,          // It holds SIMT code, whose data cache is a part of UB.
  kNoUbForLibrary = 1U << 4,         // --cce-disable-asc-reserved-ubuf.
  kNoUbForSpills = 1U << 5,          // --cce-disable-vf-stack-reserved-ubuf.
  kDefaultStackOnly = 1U << 6,       // It cannot use a larger stack that the host has asked for.
  kNeedsLibraryUb = 1U << 7,         // It holds a call that writes in the library's part of UB.
  kSetsFlagAddressItself = 1U << 8,  // --cce-auto-set-ffts=false.
};

inline constexpr uint64_t kDefaultStackBytes = 32768;  // Of a core.

using KernelEntry = void (*)(const void* arguments);

struct Kernel {
  uint32_t version;
  Arch arch;
  KernelType type;
  uint32_t flags;
  uint32_t static_ub_bytes;  // Taken from the start of UB by `__ubuf__` arrays.
  const SourceSite* site;    // The definition; `function` is the kernel's name.
  KernelEntry vector_entry;
  KernelEntry cube_entry;
};

// A kernel that other files can name is exported as this prefix and its symbol.
inline constexpr char kNamedKernelPrefix[] = "shmsim_kernel_";
struct NamedKernel {
  const Kernel* kernel;
  uint64_t argument_bytes;
};

// What stands between <<< and >>>.
struct LaunchShape {
  uint32_t grid[3];     // Blocks; only pure SIMT kernels use the last two.
  uint32_t threads[3];  // All 0 unless the kernel is pure SIMT.
  uint64_t dynamic_ub_bytes;
  void* stream;
};

enum Deciding : uint32_t {
  kPolls =
      1,  // The loop can bring in a new value: it flushes, copies, waits or bypasses the cache.
  kSpins = 2,  // It cannot: it searches data, or would spin for ever on a cached line.
};

// All that a program does with a word that it reads: it compares it with a bound, and branches.
// Values on the same side of the bound are then alike to it.
struct Comparison {
  enum Kind : uint8_t { kNone, kEqual, kLess, kAtMost };

  Kind kind;
  uint8_t bytes;  // Of the word.
  bool is_signed;
  uint64_t bound;  // Extended as the word is.
};

// The running core, as compiled code sees it. One thread runs all device code of a process, so
// this is a plain global.
struct CoreRegisters {
  const SourceSite* site;  // Stored before each call into shmsim, the hooks included.
  // Scalar instructions left until the next loop hook. Each back-edge subtracts its turn's cost,
  // which is also how scalar work reaches the simulated clock.
  int64_t budget;
  // Compiled code touches [stack_low, stack_low + stack_bytes) itself. Any other plain pointer may
  // be GM, and goes to the hooks.
  uintptr_t stack_low;
  uint64_t stack_bytes;
  // A `__ubuf__` pointer holds an offset. An access that ends within `ub_direct_bytes` goes to
  // `ub + offset`, any other to the hooks; the limit is 0 while the simulator wants to see all.
  unsigned char* ub;
  uint64_t ub_direct_bytes;
  // A Deciding during a load or call whose value decides whether a loop around it goes on, else 0.
  uint32_t deciding;
  uint32_t block_index;      // `block_idx`: the pair's number in a mixed kernel.
  uint32_t block_count;      // `block_num`.
  uint32_t sub_block_index;  // Which vector core of the pair.
  uint32_t sub_block_count;
  uint32_t grid_index[3];  // `blockIdx`.
  uint32_t grid_count[3];  // `gridDim`.
  // Set while SIMT threads run; at other times the first count is 0.
  uint32_t thread_index[3];  // `threadIdx`.
  uint32_t thread_count[3];  // `blockDim`.
  uint32_t warp_position;    // Stored before each call of a function named shmsim_warp_*.
  // Of the function that holds `site`; null in the kernel itself. Not next to `site`, as one wide
  // load of both would have to wait for the store to it.
  const CallChain* callers;
  // The stack that the running core or SIMT thread would have on a card, and how much of it the
  // callers of the running function would take.
  uint64_t card_stack_limit;
  uint64_t card_stack_used;
  Comparison comparison;  // During a load or a call that reads one word of GM.
};

enum LoopFlag : uint32_t {
  kExitReadsMemory = 1U << 0,  // The exit depends on a load of non-local memory or on a call.
  kExitReadsClock = 1U << 1,   // The exit may depend on shmsim_system_cycle().
};

struct Loop {
  const SourceSite* site;
  uint32_t flags;
};

// Code for the vector pipe is skipped on a core without one, and may be inside other such code.
enum class SimdScope : uint32_t { skipped, nested, outermost };

enum AccessFlag : uint32_t {
  kViaTensor = 1U << 0,    // GetValue and its kin, which automatic synchronisation covers.
  kBypassCache = 1U << 1,  // Goes to GM without the scalar cache.
};

enum HostAccessFlag : uint32_t {
  kHostWrites = 1U << 0,
  kHostSignals = 1U << 1,  // Volatile or atomic.
};

// In the producer of every line table that the compiler writes.
inline constexpr char kProducerMark[] = " (shmsim)";

}  // namespace shmsim::abi

extern "C" {

#ifdef SHMSIM_KERNEL_LANGUAGE
#pragma clang force_cuda_host_device begin
__attribute__((device))
#endif
extern shmsim::abi::CoreRegisters* shmsim_core;

// Scalar accesses. The hooks carry them out, so that they can redirect as well as watch. The word
// forms take 1 to 8 bytes. `flags` is a set of AccessFlag, and `buffer_end` as in an Operand.
uint64_t shmsim_load(const void* address, uint32_t bytes, uint32_t flags);
void shmsim_store(void* address, uint64_t value, uint32_t bytes, uint32_t flags);
void shmsim_load_bytes(void* into, const void* address, uint64_t bytes, uint32_t flags);
void shmsim_store_bytes(void* address, const void* from, uint64_t bytes, uint32_t flags);
uint64_t shmsim_ub_load(uint64_t offset, uint32_t bytes, uint32_t flags, uint32_t buffer_end);
void shmsim_ub_store(uint64_t offset, uint64_t value, uint32_t bytes, uint32_t flags,
                     uint32_t buffer_end);
void shmsim_ub_load_bytes(void* into, uint64_t offset, uint64_t bytes, uint32_t flags);
void shmsim_ub_store_bytes(uint64_t offset, const void* from, uint64_t bytes, uint32_t flags);

// Called at a back-edge once the budget is negative. `turn` counts back-edges since the loop was
// entered. `state` is a hash of all that this frame carries round the loop and that can influence
// its exit or its effects; the stack from `callers` upward belongs to the calling frames.
void shmsim_loop_turn(const shmsim::abi::Loop* loop, uint64_t turn, uint64_t state,
                      const void* callers);

// The core's simulated time in ticks of the chip's system counter.
int64_t shmsim_system_cycle(void);

// Queues a kernel and copies its arguments. A null `shape` is a kernel called as a plain function:
// one block, finished on return. `caller` is a return address in the user's code.
void shmsim_launch(const shmsim::abi::Kernel* kernel, const shmsim::abi::LaunchShape* shape,
                   const void* arguments, size_t argument_bytes, const void* caller);

// The same for aclrtlaunch_NAME, which returns an aclError.
uint32_t shmsim_launch_blocks(const shmsim::abi::Kernel* kernel, uint32_t blocks, void* stream,
                              const void* arguments, size_t argument_bytes, const void* caller);

// Called as each file with kernels is loaded, so that the default chip follows the program.
void shmsim_note_arch(shmsim::abi::Arch arch);

// ---- Built on the hooks above ----

// Keeps a shape for the next kernel that this thread calls, which takes it from there.
void shmsim_configure_launch(const shmsim::abi::LaunchShape& shape);
void shmsim_call_kernel(const shmsim::abi::Kernel* kernel, const void* arguments,
                        size_t argument_bytes, const void* caller);

// Accesses through a plain pointer, which may lead to GM, to UB or to the core's private memory.
uint64_t shmsim_generic_load(const void* address, uint32_t bytes);
void shmsim_generic_store(void* address, uint64_t value, uint32_t bytes);
void shmsim_generic_copy(void* to, const void* from, uint64_t bytes);
void shmsim_generic_fill(void* to, uint32_t value, uint64_t bytes);

// The `callers` of the function that `call` enters. It depends on its arguments alone. A recursive
// call gives the chain that it gave the first time.
const shmsim::abi::CallChain* shmsim_extend_chain(const shmsim::abi::SourceSite* call,
                                                  const shmsim::abi::CallChain* outer);

// The running block's copy of a `[[block_local]]` variable.
void* shmsim_block_local(const void* initial_value, uint64_t bytes, uint64_t alignment);

// Reports that the running line uses what a division by zero gave.
void shmsim_use_division_by_zero(const shmsim::abi::SourceSite* division);

// The same for a value that stems from a local variable which nothing has set.
void shmsim_use_unset_variable(const shmsim::abi::SourceSite* variable);

// Takes a kernel's __kfc_workspace__ for the system's, and returns the part that is the program's.
void* shmsim_adopt_workspace(void* whole);

// Ends the run if a mixed kernel has no workspace. A card would skip the kernel.
void shmsim_require_workspace(const void* whole);

// These two end the run with a finding.
[[noreturn]] void shmsim_overflow_stack(uint64_t needed_bytes);
[[noreturn]] void shmsim_exceed_launch_bounds(const shmsim::abi::SourceSite* function,
                                              uint32_t threads, uint32_t most);

// A SetFlag at the running line, and then its WaitFlag at another. `from` and `to` are pipe_t.
void shmsim_pass_flag(uint32_t from, uint32_t to, int32_t id, const shmsim::abi::SourceSite* wait);

// Between these two, the kernel's code runs on the vector pipe.
shmsim::abi::SimdScope shmsim_enter_simd(void);
void shmsim_leave_simd(shmsim::abi::SimdScope scope);

// The entry of a pure SIMT kernel hands the code of one thread to this.
void shmsim_run_simt_kernel(shmsim::abi::KernelEntry thread, const void* arguments);
// Follows the hook of any loop that SIMT threads may run, so that another can take its turn.
void shmsim_yield_thread(const shmsim::abi::Loop* loop, uint64_t turn);
// The lanes of a warp that can still get here wait for each other.
void shmsim_warp_meet(void);

// Parts of the `state` of a loop.
uint64_t shmsim_hash_bytes(uint64_t seed, const void* bytes, uint64_t count);
uint64_t shmsim_hash_private_memory(uint64_t seed);

#ifdef SHMSIM_KERNEL_LANGUAGE
#pragma clang force_cuda_host_device end
#endif

// ---- Called only while this is true, so that a plain run pays one test ----
extern bool shmsim_watched;

// A kernel has made `pointer` from `base` by arithmetic, and is about to use it.
void shmsim_derive_pointer(const void* base, const void* pointer);

// Host code is about to touch memory that may be pinned. `flags` is a set of HostAccessFlag.
void shmsim_host_access(const void* address, uint64_t bytes, uint32_t flags);
uint32_t shmsim_host_is_pinned(const void* address);  // Asked ahead of a tight loop.
// It is about to hand its order on through an atomic or OpenMP, or has just taken some.
void shmsim_host_release(const void* object);
void shmsim_host_acquire(const void* object);
// It enters (1) or leaves (-1) a call whose download decides whether a loop goes on.
void shmsim_host_polls(int32_t step);

}  // extern "C"
