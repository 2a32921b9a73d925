// Where types end: the compiled functions that all of SHMEM's calls in kernels come down to. Each
// acts for the running core.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "host/shmem_host_def.h"
#include "shmsim/language.h"
#include "shmsim/numbers.h"

#define SHMSIM_ONLY_DECLARED(other) \
  __attribute__((unavailable("the vendor declares it but never defines it; use " other)))

namespace shmsim::shmem {

enum class Engine : uint8_t { mte, sdma, rdma, udma, chosen };  // The last goes by the peer.
enum class Direction : uint8_t { put, get };

struct Side {
  uint64_t address;  // A pointer into GM, or an offset in UB.
  bool in_ub = false;
  bool tensor = false;
  bool uncached = false;
};

// In elements. Strides run from the start of a row to the start of the next.
struct Shape {
  uint32_t element_bytes;
  uint64_t length;
  bool strided = false;
  uint64_t rows = 1;
  int64_t to_stride = 0;
  int64_t from_stride = 0;
};

// The side that the direction makes remote is given by the caller's own symmetric address.
struct Transfer {
  Direction direction;
  Side to;
  Side from;
  Shape shape;
  int32_t pe;
};

// The part of UB, and the event id, that a call may use.
struct Staging {
  uint64_t offset;
  uint32_t bytes;
  uint32_t event;
};

// ---- The job ----

__aicore__ void select_instance(uint64_t id);
__aicore__ aclshmem_device_host_state_t* published_state();
__aicore__ int my_pe();
__aicore__ int pe_count();
__aicore__ int team_rank(aclshmem_team_t team);
__aicore__ int team_size(aclshmem_team_t team);
__aicore__ int translate_pe(aclshmem_team_t from, int pe, aclshmem_team_t to);
__aicore__ void* peer_pointer(Engine engine, const void* symmetric, int pe);
__aicore__ Staging configured_staging(Engine engine);
__aicore__ void configure_staging(Engine engine, Staging staging);

// ---- Transfers ----

__aicore__ void start_transfer(const Transfer& transfer);
__aicore__ void complete_transfer(const Transfer& transfer);
__aicore__ void start_element_transfer(const Transfer& transfer);  // Rows of one element.
__aicore__ void start_transfer_by(Engine engine, const Transfer& transfer, Staging staging);
__aicore__ void start_relayed_transfer(const Transfer& transfer, int relay_pe, Staging staging);
__aicore__ void start_rdma(Direction direction, const void* on_peer, const void* here,
                           uint64_t bytes, int pe);
__aicore__ void put_value(void* symmetric, uint64_t bits, uint32_t bytes, int pe);
__aicore__ uint64_t get_value(const void* symmetric, uint32_t bytes, int pe);
__aicore__ void copy_value_out(void* to, uint64_t bits, uint32_t bytes, Staging staging);
__aicore__ void maintain_l2(const void* start, uint64_t bytes, uint32_t cmo_type, Staging staging);

// ---- SIMT threads ----

// Threads move the bytes with their own loads and stores, so the transfer is complete on return.
__aicore__ void copy_by_threads(const Transfer& transfer);
// The other PE's copy of a word of this PE's heap.
__aicore__ void* word_for_thread(Direction direction, const void* symmetric, uint32_t bytes,
                                 int pe);

// ---- Completion ----

__aicore__ void quiet();
__aicore__ void flush_lines(const void* start, uint64_t bytes);
__aicore__ void flush_whole_cache();
__aicore__ void quiet_sdma(Staging staging);
__aicore__ void record_sdma_notify(Staging staging);
__aicore__ void quiet_peer(Engine engine, int pe);

// ---- Signals ----

__aicore__ void send_signal(int32_t* symmetric, int32_t value, int operation, int pe);
__aicore__ void put_with_signal(const Transfer& put, int32_t* symmetric, int32_t value,
                                int operation);
__aicore__ void start_udma_put_with_signal(const Transfer& put, uint64_t* symmetric, uint64_t value,
                                           Staging staging);

// ---- Waits ----

enum class Quorum : uint8_t { all, any, some };

struct Condition {
  ElementType type;
  int comparison;
  const void* words;
  uint64_t wanted;                    // The bits that every word is compared with,
  const void* wanted_each = nullptr;  // unless there is one value for each.
  uint64_t count = 1;
  const int* excluded = nullptr;
  Quorum quorum = Quorum::all;
  size_t* indices = nullptr;  // Receives those of the matching words.
};

// The answer is 1 or 0 for `all`, an index or SIZE_MAX for `any`, and a count for `some`.
__aicore__ uint64_t wait_for(const Condition& condition);
__aicore__ uint64_t test_for(const Condition& condition);
__aicore__ int32_t wait_for_signal(const int32_t* word, int comparison, int32_t wanted);
// Returns `value`, and shows the checker that the program acts on it. Being pure, the call is left
// out where the program does not.
[[gnu::pure]] __aicore__ int32_t use_signal(const int32_t* word, int32_t value) noexcept;

// ---- Atomics ----

enum class Update : uint8_t { none, set, compare_swap, add, increment, bit_and, bit_or, bit_xor };

struct AtomicCall {
  Engine engine;
  Update update;
  bool fetches;
  ElementType type;
};

// Returns the old bits, if the call fetches.
__aicore__ uint64_t update_atomically(AtomicCall call, const void* symmetric, int pe,
                                      uint64_t operand, uint64_t expected);

// ---- Barriers ----

enum class Cores : uint8_t { all, vector };

__aicore__ void barrier(aclshmem_team_t team, Cores cores);
__aicore__ void soft_core_barrier();
// A null team is one that the caller is not in.
__aicore__ int rdma_barrier(const aclshmemx_team_t* team, bool completes, Staging staging);
__aicore__ aclshmemx_team_t* world_team();

// ---- Profiling ----

__aicore__ void enter_frame(int64_t frame);
__aicore__ void leave_frame(int64_t frame);

}  // namespace shmsim::shmem
