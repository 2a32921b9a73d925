// What TPipe and its queues ask of the simulator, which keeps their state and checks their use.
#pragma once

#include "shmsim/ascendc/sync.h"
#include "shmsim/ascendc/tensor.h"

namespace shmsim::ascendc {

// 0 names none.
enum class PipeId : uint32_t {};
enum class QueueId : uint64_t {};

struct Region {
  uint32_t start = 0;
  uint32_t bytes = 0;

  __host__ __aicore__ uint32_t end() const { return start + bytes; }
};

// Data comes to a queue's buffers from one position, and is used at the other.
struct Route {
  AscendC::TPosition from;
  AscendC::TPosition to;
};

struct QueueBuffer {
  Region region;
  AscendC::TBufHandle handle;
};

__aicore__ PipeId open_pipe(void* object);
__aicore__ void close_pipe(PipeId pipe, bool drain);
__aicore__ void reset_pipe(PipeId pipe);
__aicore__ void* current_pipe();
__aicore__ Region take_region(PipeId pipe, AscendC::TPosition position, uint32_t bytes);
// Both vector cores that a Matmul serves get the same place for their next buffers in L1.
__aicore__ void share_l1_buffers(uint32_t count);
__aicore__ Region untaken_region(AscendC::TPosition position);
__aicore__ int32_t free_event(PipeId pipe, AscendC::HardEvent event, bool take);
__aicore__ void release_event(PipeId pipe, AscendC::HardEvent event, int32_t id);

// For allocators that keep their own count.
__aicore__ uint32_t first_free_address(AscendC::Hardware memory);
__aicore__ void check_fits_memory(AscendC::Hardware memory, Region region);
__aicore__ void check_fits_pool(Region pool, Region region);
__aicore__ void report_unplaced_buffer();
// Waits until the buffers that queues have in the region are no longer read.
__aicore__ void settle_region(AscendC::TPosition position, Region region);

// A depth of 0 sets no limit.
__aicore__ QueueId open_queue(QueueId replaced, Route route, uint32_t depth);
__aicore__ void add_buffer(QueueId queue, Region region);
__aicore__ QueueBuffer allocate_buffer(QueueId queue);
__aicore__ void free_buffer(QueueId queue, AscendC::TBufHandle buffer);
__aicore__ bool enqueue_buffer(QueueId queue, AscendC::TBufHandle buffer, Route route);
// Takes the oldest buffer, unless one is named.
__aicore__ QueueBuffer dequeue_buffer(QueueId queue, AscendC::TBufHandle wanted);
__aicore__ uint32_t count_enqueued(QueueId queue);
__aicore__ uint32_t count_idle(QueueId queue);
__aicore__ void settle_queue(QueueId queue);
__aicore__ void set_tag(AscendC::TBufHandle buffer, int32_t tag);
__aicore__ int32_t tag_of(AscendC::TBufHandle buffer);

constexpr uint32_t whole_blocks(uint32_t bytes) { return (bytes + 31) / 32 * 32; }

// The position whose memory holds the buffers of a route.
constexpr AscendC::TPosition home_of(Route route) {
  using AscendC::TPosition;
  const bool leaves = route.to == TPosition::GM || route.from == TPosition::CO1;
  return leaves ? route.from : route.to;
}

template <typename T>
__aicore__ inline AscendC::LocalTensor<T> tensor_in(AscendC::TPosition position,
                                                    QueueBuffer buffer) {
  return AscendC::LocalTensor<T>({buffer.region.bytes, buffer.region.start, buffer.handle,
                                  static_cast<uint8_t>(position), buffer.region.end()});
}

}  // namespace shmsim::ascendc
