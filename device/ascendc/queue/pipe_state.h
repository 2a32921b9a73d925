// The TPipes of a core and their queues.
//
// A queue orders its buffers as the vendor's does. EnQue sets an event that DeQue waits for;
// FreeTensor sets one in the other direction that the next AllocTensor of that buffer waits for.
// The ids come from the TPipe, so they clash with hand-picked ones just as on a card.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "device/ascendc/core/place.h"
#include "shmsim/ascendc/queue_calls.h"

namespace shmsim::ascendc {

inline constexpr std::uint32_t kEventsPerPair = 8;

struct PipePair {
  Pipe from;
  Pipe to;
};

struct PipeState {
  std::uint8_t& taken(PipePair pipes) { return events[raw(pipes.from)][raw(pipes.to)]; }

  PipeId id{};
  bool open = true;
  void* object = nullptr;
  std::uint32_t buffers = 0;
  std::array<std::uint32_t, kSpaceCount> next{};
  Region matmul_l1 = {};
  std::uint32_t l1_buffers_to_share = 0;
  std::array<std::array<std::uint8_t, kPipeCount>, kPipeCount> events{};  // A bit for each id.
};

// One pipe has let go of a buffer, and the other has yet to wait for that.
struct Handover {
  PipePair pipes;
  std::optional<EventId> event;  // Or else the buffer's lock carries the order.
};

struct Buffer {
  enum class State : std::uint8_t { free, held, enqueued };

  Region region;
  std::uint32_t lock;
  State state = State::free;
  std::optional<Handover> handover = {};
  std::int32_t tag = 0;
  Site allocated_at = {};
};

struct Queue {
  QueueId id{};  // None in a slot that is not in use.
  PipeId pipe{};
  Space space = Space::ub;
  PipePair pipes = {};
  std::uint32_t depth = 0;
  std::uint32_t cursor = 0;  // Where the search for a free buffer starts.
  std::vector<Buffer> buffers = {};
  std::vector<std::uint32_t> enqueued = {};  // Oldest first.
};

// `core.state<Pipes>()`.
struct Pipes {
  PipeState* find(PipeId id);

  std::vector<PipeState> pipes;
  std::vector<Queue> queues;
  PipeId current{};
  std::uint32_t serial = 0;
  std::uint32_t locks_given = 0;
};

// The TPipe made last. A kernel with none cannot go on.
PipeState& current_pipe_state(Core& core);

// Waits for the events that the pipe's queues still owe, and forgets the queues.
void retire_queues(Core& core, PipeId pipe, bool report_leaks);

}  // namespace shmsim::ascendc
