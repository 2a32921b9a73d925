#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "device/ascendc/copy/row_copy.h"
#include "device/ascendc/queue/pipe_state.h"

namespace shmsim::ascendc {
namespace {

// A handle holds its queue's id above the buffer's index. An id holds a serial number above the
// queue's slot, so that a stale one finds nothing.
constexpr int kIndexBits = 8;
constexpr int kSlotBits = 24;
constexpr std::uint32_t kFirstQueueLock = 32;  // Those below are the program's mutexes.
constexpr std::uint32_t kQueueLocks = 32;

Queue* find_queue(Core& core, QueueId id) {
  std::vector<Queue>& queues = core.state<Pipes>().queues;
  const std::uint64_t slot = raw(id) & ((1U << kSlotBits) - 1);
  return id != QueueId{} && slot < queues.size() && queues[slot].id == id ? &queues[slot] : nullptr;
}

Queue& queue_named(Core& core, QueueId id) {
  Queue* queue = find_queue(core, id);
  if (queue == nullptr) {
    core.fail(FindingKind::api_misuse,
              id == QueueId{} ? "uses a queue that InitBuffer has given no buffers"
                              : "uses a queue whose TPipe has been reset or destroyed since "
                                "InitBuffer");
  }
  return *queue;
}

QueueBuffer describe_buffer(const Queue& queue, std::uint32_t index) {
  return {queue.buffers[index].region,
          reinterpret_cast<AscendC::TBufHandle>(raw(queue.id) << kIndexBits | index)};
}

QueueId queue_of(AscendC::TBufHandle handle) {
  return QueueId{reinterpret_cast<std::uintptr_t>(handle) >> kIndexBits};
}

std::uint32_t index_of(AscendC::TBufHandle handle) {
  return reinterpret_cast<std::uintptr_t>(handle) & ((1U << kIndexBits) - 1);
}

Buffer* find_buffer(Core& core, AscendC::TBufHandle handle) {
  Queue* queue = find_queue(core, queue_of(handle));
  return queue == nullptr ? nullptr : &queue->buffers.at(index_of(handle));
}

void report_misuse(Core& core, const char* call, const char* what) {
  core.report(FindingKind::api_misuse, Gravity::fault,
              [&] { return fmt::format("gives {} a tensor {}", call, what); });
}

// The buffer of a tensor that the program should be holding; null, after a report, if it is not.
Buffer* held_buffer(Core& core, const char* call, const Queue& queue, AscendC::TBufHandle handle) {
  if (queue_of(handle) != queue.id) {
    report_misuse(core, call, "that AllocTensor of this queue did not give out");
    return nullptr;
  }
  Buffer* buffer = find_buffer(core, handle);
  if (buffer->state == Buffer::State::held) {
    return buffer;
  }
  report_misuse(core, call,
                buffer->state == Buffer::State::free ? "that has already been freed"
                                                     : "that is still in the queue");
  return nullptr;
}

// The pipe that fills a buffer on the route, and the one that then uses it.
PipePair pipes_of(const Core& core, Route route) {
  const Space from = space_of(core, route.from);
  const Space to = space_of(core, route.to);
  if (from == Space::l0c) {
    return {Pipe::cube, pipe_between(core, from, to)};
  }
  if (to == Space::gm) {
    return {Pipe::vector, Pipe::mte3};
  }
  if (from == Space::ub && to == Space::ub) {
    return route.from == route.to ? PipePair{Pipe::vector, Pipe::vector}
                                  : PipePair{Pipe::mte2, Pipe::mte3};
  }
  const Pipe user = to == Space::ub        ? Pipe::vector
                    : to == Space::l1      ? Pipe::mte1
                    : to == Space::fixpipe ? Pipe::fixpipe
                                           : Pipe::cube;
  return {pipe_between(core, from, to), user};
}

void pass_lock(Core& core, Pipe pipe, const Buffer& buffer) {
  core.lock(pipe, buffer.lock);
  core.unlock(pipe, buffer.lock);
}

// The lowest free id, now taken.
std::optional<EventId> take_event(Core& core, const Queue& queue, PipePair pipes) {
  std::uint8_t& taken = core.state<Pipes>().find(queue.pipe)->taken(pipes);
  const std::uint32_t lowest = std::countr_one(taken);
  if (lowest < kEventsPerPair) {
    taken |= 1U << lowest;
    return EventId{lowest};
  }
  core.report(FindingKind::api_misuse, Gravity::certain, [&] {
    return fmt::format(
        "has more buffers in use than the {} event ids of {}_{}; FreeAllEvent returns those of a "
        "queue",
        kEventsPerPair, name_of(pipes.from), name_of(pipes.to));
  });
  return std::nullopt;
}

void let_go(Core& core, const Queue& queue, Buffer& buffer, PipePair pipes) {
  if (!core.has(pipes.from) || !core.has(pipes.to) || !core.has(queue.space)) {
    return;
  }
  if (pipes.from == pipes.to) {
    core.barrier(pipes.from);
    return;
  }
  const bool uses_locks = arch_of(core) == abi::Arch::dav_3510 && core.type() == CoreType::vector;
  buffer.handover = {pipes, uses_locks ? std::nullopt : take_event(core, queue, pipes)};
  if (buffer.handover->event) {
    core.set_flag(pipes.from, pipes.to, *buffer.handover->event);
  } else {
    pass_lock(core, pipes.from, buffer);
  }
}

void take_over(Core& core, const Queue& queue, Buffer& buffer) {
  const std::optional<Handover> handover = std::exchange(buffer.handover, std::nullopt);
  if (!handover) {
    return;
  }
  if (handover->event) {
    core.wait_flag(handover->pipes.from, handover->pipes.to, *handover->event);
    core.state<Pipes>().find(queue.pipe)->taken(handover->pipes) &= ~(1U << raw(*handover->event));
  } else {
    pass_lock(core, handover->pipes.to, buffer);
  }
}

void settle(Core& core, Queue& queue) {
  for (Buffer& buffer : queue.buffers) {
    if (buffer.state == Buffer::State::free) {
      take_over(core, queue, buffer);
    }
  }
}

void retire(Core& core, Queue& queue) {
  for (Buffer& buffer : queue.buffers) {
    take_over(core, queue, buffer);
  }
  queue = {};
}

void report_leaks(Core& core, const Queue& queue, Gravity gravity) {
  for (const Buffer& buffer : queue.buffers) {
    if (buffer.state != Buffer::State::free &&
        !count_repeat(FindingKind::api_misuse, gravity, buffer.allocated_at)) {
      report(FindingKind::api_misuse, gravity, buffer.allocated_at,
             fmt::format("{} allocates a tensor here, and {}", describe(core.agent()),
                         buffer.state == Buffer::State::held
                             ? "FreeTensor does not return it to its queue"
                             : "leaves it in the queue: DeQue and FreeTensor are missing"));
    }
  }
}

}  // namespace

void retire_queues(Core& core, PipeId pipe, bool reports_leaks) {
  for (Queue& queue : core.state<Pipes>().queues) {
    if (queue.pipe == pipe) {
      if (reports_leaks && core.has(queue.space)) {
        report_leaks(core, queue, Gravity::fault);
      }
      retire(core, queue);
    }
  }
}

QueueId open_queue(QueueId replaced, Route route, std::uint32_t depth) {
  Core& core = Core::current();
  if (Queue* old = find_queue(core, replaced)) {
    retire(core, *old);
  }
  const PipeId pipe = current_pipe_state(core).id;
  Pipes& state = core.state<Pipes>();
  const std::uint64_t slot =
      std::ranges::find(state.queues, QueueId{}, &Queue::id) - state.queues.begin();
  state.queues.resize(std::max(state.queues.size(), slot + 1));
  state.queues[slot] = {.id = QueueId{std::uint64_t{++state.serial} << kSlotBits | slot},
                        .pipe = pipe,
                        .space = space_of(core, home_of(route)),
                        .pipes = pipes_of(core, route),
                        .depth = depth};
  return state.queues[slot].id;
}

void add_buffer(QueueId id, Region region) {
  Core& core = Core::current();
  const std::uint32_t lock = kFirstQueueLock + core.state<Pipes>().locks_given++ % kQueueLocks;
  Queue& queue = queue_named(core, id);
  queue.buffers.push_back({region, lock});
  // The program may have placed the buffer itself.
  std::uint32_t& given_out = core.state<GivenOut>().ends[raw(queue.space)];
  given_out = std::max(given_out, region.end());
}

QueueBuffer allocate_buffer(QueueId id) {
  Core& core = Core::current();
  Queue& queue = queue_named(core, id);
  for (std::size_t tried = 0; tried < queue.buffers.size(); ++tried) {
    const std::uint32_t index = queue.cursor;
    queue.cursor = index + 1 == queue.buffers.size() ? 0 : index + 1;
    Buffer& buffer = queue.buffers[index];
    if (buffer.state == Buffer::State::free) {
      buffer.state = Buffer::State::held;
      buffer.allocated_at = core.site();
      take_over(core, queue, buffer);
      return describe_buffer(queue, index);
    }
  }
  report_leaks(core, queue, Gravity::certain);
  core.fail(
      FindingKind::deadlock,
      fmt::format("waits for ever in AllocTensor: none of the queue's {} buffers is free, and "
                  "only its own FreeTensor could return one",
                  queue.buffers.size()));
}

void free_buffer(QueueId id, AscendC::TBufHandle handle) {
  Core& core = Core::current();
  Queue& queue = queue_named(core, id);
  if (Buffer* buffer = held_buffer(core, "FreeTensor", queue, handle)) {
    buffer->state = Buffer::State::free;
    let_go(core, queue, *buffer, {queue.pipes.to, queue.pipes.from});
  }
}

bool enqueue_buffer(QueueId id, AscendC::TBufHandle handle, Route route) {
  Core& core = Core::current();
  Queue& queue = queue_named(core, id);
  Buffer* buffer = held_buffer(core, "EnQue", queue, handle);
  if (buffer == nullptr) {
    return false;
  }
  if (queue.depth != 0 && queue.enqueued.size() >= queue.depth) {
    core.report(FindingKind::api_misuse, Gravity::certain, [&] {
      return fmt::format("calls EnQue on a full queue, which loses a tensor: its depth is {}",
                         queue.depth);
    });
    return false;
  }
  buffer->state = Buffer::State::enqueued;
  queue.enqueued.push_back(index_of(handle));
  let_go(core, queue, *buffer, pipes_of(core, route));
  return true;
}

QueueBuffer dequeue_buffer(QueueId id, AscendC::TBufHandle wanted) {
  Core& core = Core::current();
  Queue& queue = queue_named(core, id);
  const auto found = wanted == nullptr ? queue.enqueued.begin()
                                       : std::ranges::find(queue.enqueued, index_of(wanted));
  if (found == queue.enqueued.end()) {
    core.fail(FindingKind::api_misuse, queue.enqueued.empty()
                                           ? "calls DeQue on an empty queue: an EnQue is missing"
                                           : "calls DeQue for a tensor that is not in the queue");
  }
  const std::uint32_t index = *found;
  queue.enqueued.erase(found);
  queue.buffers[index].state = Buffer::State::held;
  take_over(core, queue, queue.buffers[index]);
  return describe_buffer(queue, index);
}

std::uint32_t count_enqueued(QueueId id) {
  return queue_named(Core::current(), id).enqueued.size();
}

std::uint32_t count_idle(QueueId id) {
  return std::ranges::count(queue_named(Core::current(), id).buffers, Buffer::State::free,
                            &Buffer::state);
}

void settle_queue(QueueId id) {
  Core& core = Core::current();
  settle(core, queue_named(core, id));
}

void settle_region(AscendC::TPosition position, Region region) {
  Core& core = Core::current();
  for (Queue& queue : core.state<Pipes>().queues) {
    if (queue.space == space_of(core, position) && !queue.buffers.empty() &&
        queue.buffers.front().region.start - region.start < region.bytes) {
      settle(core, queue);
    }
  }
}

void set_tag(AscendC::TBufHandle handle, std::int32_t tag) {
  Core& core = Core::current();
  if (Buffer* buffer = find_buffer(core, handle)) {
    buffer->tag = tag;
  } else {
    report_misuse(core, "SetUserTag", "that no queue gave out");
  }
}

std::int32_t tag_of(AscendC::TBufHandle handle) {
  const Buffer* buffer = find_buffer(Core::current(), handle);
  return buffer == nullptr ? 0 : buffer->tag;
}

}  // namespace shmsim::ascendc
