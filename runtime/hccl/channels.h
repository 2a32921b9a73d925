// Moves data between the private memories of ranks.
//
// Each ordered pair of ranks has two slots in the receiver's part of a window. A queue of the
// sender's fills them in turn, and the receiver copies or reduces out of them. So the links to all
// peers work side by side, and order and time pass through memory like a program's own.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "device/core/command_queue.h"
#include "device/memory/window.h"
#include "runtime/hccl/elements.h"

namespace shmsim::hccl {

struct Message {
  std::uint32_t rank;  // The other one.
  GmRange data;
};

struct Exchange {
  std::vector<Message> sent;
  // With a reduction these all go to the same place, and are combined in this order.
  std::vector<Message> received;
  std::optional<Reduction> reduction = {};
};

class Channels {
 public:
  static std::uint64_t bytes_per_rank(std::uint32_t ranks);

  // They take so many bytes at `offset` in each rank's part.
  Channels(const Window& window, std::uint64_t offset);

  // Returns when all has been received, and all that was sent has been taken. Ends the run if a
  // message is not as long as its receiver expects.
  void exchange(Agent& agent, const HostCall& call, const Exchange& exchange);

 private:
  struct Pair {
    std::optional<CommandQueue> sender;
    std::uint64_t chunks_sent = 0;
    std::uint64_t chunks_received = 0;
  };
  struct Place;

  Place place(std::uint32_t owner, std::uint32_t other, std::uint64_t chunk) const;
  void send(Agent& queue, const HostCall& call, const Message& message);
  void await_taken(Agent& queue, const HostCall& call, std::uint32_t rank, std::uint64_t chunks);
  void receive_chunk(Agent& agent, const HostCall& call, const Message& message, GmRange piece,
                     const Reduction* reduction);
  std::uint32_t number_of(std::uint32_t rank) const;

  const Window& window_;
  std::uint64_t offset_;
  std::uint32_t self_;
  std::uint64_t slot_bytes_;
  std::map<std::uint32_t, Pair> pairs_;
};

}  // namespace shmsim::hccl
