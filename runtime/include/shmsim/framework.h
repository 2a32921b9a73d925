// What the backend of a framework such as PyTorch needs beyond ACL. It is no interface for
// programs: it changes with the library, and the backend is built with each.
//
// A call that returns an aclError leaves its reason in aclGetRecentErrMsg.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "acl/acl.h"
#include "shmsim/abi.h"

namespace shmsim::framework {

// ---- The process ----

// Before the first call of ACL.
struct Interpreter {
  // The script's calls on this thread, or null. It is asked before each call of the host API.
  const abi::CallChain* (*find_callers)();
  // Whether the thread of this name does nothing for the program of its own accord, given whether
  // the program is in `await_peers`.
  bool (*is_passive)(std::string_view name, bool awaits_peers);
};
void introduce(const Interpreter& interpreter);

// Reports then call this process by its rank, unless it is known to be one of more.
void count_as_rank(std::uint32_t rank, std::uint32_t ranks);

// For a signal handler. If the main thread stays in the call that it is in, the job ends with its
// picture.
void interrupt_if_stuck(int signal);

// For a process that ends without its exit handlers. Returns the status that it should have.
int prepare_to_exit(int status);

// ---- Messages between hosts, through another library ----

enum class Peers : std::uint8_t {
  all,          // Every PE makes these calls, in one order.
  some,         //
  any_to_come,  // They may not have a device yet, and the wait has a timeout.
};
void await_peers(const char* call, Peers peers, const std::function<void()>& wait);

// What hosts have done before they send a message comes before what its receivers do afterwards.
struct Message {
  std::uint64_t channel;
  std::uint64_t number;  // From 1 in its channel.
};
void note_sending(const char* call, Message message);
void note_received(const char* call, Message message);

// ---- Memory ----

enum class Memory : std::uint8_t { device, pinned };
aclError allocate(void** block, Memory kind, std::size_t bytes, std::size_t padded_bytes);

// The block is freed once these streams have done the work that they have now.
struct Release {
  void* block;
  std::vector<aclrtStream> streams;
};
aclError release(const std::vector<Release>& releases);

// ---- Operators that the host's CPU computes in a device's place ----

struct Region {
  const void* start;
  std::uint64_t row_bytes;
  std::uint32_t rows = 1;
  std::uint32_t planes = 1;
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  bool is_bound = false;  // Only some of these bytes are touched.
};

struct Work {
  const char* name;  // It must last as long as the process.
  std::vector<Region> reads = {};
  std::vector<Region> writes = {};
  std::uint64_t multiply_adds = 0;  // Of a product of matrices,
  std::size_t element_bytes = 0;    // and the size of their elements.
  bool is_sequel = false;           // It ends the stream's last work, and starts no kernel.
  // It runs on the simulator's thread, where it may call only `bytes_at`, and is destroyed there.
  // If it throws a std::exception, the stream fails as it does after a kernel's fault.
  std::function<void()> compute = {};
};

aclError submit(aclrtStream stream, Work work);

// Also waits until the work is computed. That gives the host no order, as a card's would not wait.
aclError compute(aclrtStream stream, const Work& work);
// The same, but it does nothing while the stream has other work or is being captured.
aclError compute_if_idle(aclrtStream stream, const Work& work, bool* was_idle);

std::byte* bytes_at(const void* device_address);

// Writes the product of two row-major matrices, with the very sums that a kernel's Mmad gives.
struct ProductSizes {
  std::size_t rows, depth, columns;
};
void multiply_as_cube(float* product, const float* left, const float* right, ProductSizes sizes);

// ---- Profiling ----

struct Task {
  std::string name;
  std::uint32_t stream;
  std::chrono::duration<double, std::micro> start;  // In simulated time.
  std::chrono::duration<double, std::micro> duration;
};
void start_recording();
// The kernels, copies and collectives that have ended since.
std::vector<Task> stop_recording();

}  // namespace shmsim::framework
