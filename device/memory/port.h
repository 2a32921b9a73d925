// How an operation's effect reaches memory, and how an agent carries an operation out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/base/function_ref.h"
#include "device/base/operation.h"
#include "device/memory/stamp.h"
#include "device/order/agent.h"

namespace shmsim {

class GlobalMemory;
struct Charge;
struct Window;

// An aligned block of 512 bytes becomes visible whole, in any process. Writes leave their stamps
// and wake whoever waits for them.
class Port {
 public:
  Port(GlobalMemory& memory, Agent& agent, Time start, Time done)
      : memory_(memory), agent_(agent), start_(start), done_(done) {}

  // A buffer of the operation's core. The announced extents have been checked against its size.
  std::byte* local(Space space, LocalAddress address = {}) const;

  // A GM address may also be any host address.
  void read(void* into, GmAddress from, std::uint64_t bytes);
  void read_private(void* into, const Window& window, GmRange from);  // The same, but quicker.
  void write(GmAddress to, const void* from, std::uint64_t bytes);
  // `whole_bytes` is the size of the transfer, if this is only a part of it.
  void copy(GmAddress to, GmAddress from, std::uint64_t bytes, std::uint64_t whole_bytes = 0);

  // Calls `change(piece, offset, bytes)` for consecutive pieces of the range, while no other
  // process can touch the piece. Pieces end at multiples of 512 bytes in GM.
  using Change = FunctionRef<void(std::byte*, std::uint64_t, std::uint64_t)>;
  void update(GmRange range, Change change);

  // An operation ends after the last write that it read.
  Time done() const;
  const Stamp& latest_read() const { return latest_read_; }

 private:
  Stamp own_stamp() const;

  GlobalMemory& memory_;
  Agent& agent_;
  Time start_;
  Time done_;
  Stamp latest_read_;
};

using EffectRef = FunctionRef<void(Port&)>;

// Carries out an operation now, on a fiber of the machine: charges its time to the agent, announces
// it and applies its effect. Other fibers may run first. A host's operation is charged to `device`.
void perform(Agent& agent, Device& device, Operation& operation, EffectRef effect);

// The second half of perform, for the machine's own accesses, whose cost is already known.
void apply_announced(Agent& agent, const Operation& operation, const Charge& charge, Time start,
                     EffectRef effect);

}  // namespace shmsim
