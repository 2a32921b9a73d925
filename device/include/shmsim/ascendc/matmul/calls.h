// What Matmul asks of the simulator beyond the basic calls: order that takes none of the program's
// event ids, its share of L1, and the requests that vector cores send to their cube core.
#pragma once

#include "shmsim/ascendc/queue_calls.h"

namespace shmsim::ascendc::matmul {

// ---- Faults. The text completes "PE 1 core 0 ...", and has a {} for each number. ----

[[noreturn]] __aicore__ void refuse(const char* text, int64_t first = 0, int64_t second = 0);
__aicore__ void complain(const char* text, int64_t first = 0, int64_t second = 0);

// ---- One core ----

__aicore__ void order(pipe_t before, pipe_t after);

// Pipes get a lock in the order in which the kernel asks for it. A cube core has 32.
enum class Lock : uint8_t {};
__aicore__ void take(pipe_t pipe, Lock lock);
__aicore__ void give(pipe_t pipe, Lock lock);

// The L1 that all of a core's Matmul objects share, grown to `bytes` if there is room.
__aicore__ Region shared_l1(uint32_t bytes);
// Returns whether another user, or none, has had the cube's buffers last.
__aicore__ bool claim_buffers(const void* user);

// ---- A vector core, as a client ----

// The number of replies that the core has been promised, up to some request.
enum class Ticket : uint64_t {};

__aicore__ void begin_requests();
__aicore__ void end_requests();
// The request leaves once MTE3 has done its earlier work. The ticket is that of its last reply.
__aicore__ Ticket post_request(const void* request, uint32_t bytes, uint32_t replies);
__aicore__ void await_reply(Ticket ticket);

// GM through which data passes between UB and the cube core. Each holds as much as UB.
inline constexpr uint32_t kStagingBuffers = 32;
__aicore__ Operand staging_buffer(uint32_t index);
// On MTE3, after the vector pipe. The bytes may include padding that nothing has written.
__aicore__ void stage(Operand to, Operand from, uint64_t bytes);

// ---- A cube core, as their server. Clients are named by their sub-block. ----

inline constexpr int32_t kAnyClient = -1;
inline constexpr int32_t kNoClient = -2;

__aicore__ void begin_serving();
// Waits for a request of that client, and returns who sent it, or kNoClient once no more can come.
// From then on, findings name the line that has sent it.
__aicore__ int32_t take_request(void* into, uint32_t bytes, int32_t client);
// Once the Fixpipe has done its earlier work.
__aicore__ void reply(int32_t client);

}  // namespace shmsim::ascendc::matmul
