// How an operation's effect reaches memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "device/base/function_ref.h"
#include "device/base/operation.h"
#include "device/order/agent.h"
#include "device/os/move_bytes.h"

namespace shmsim {

class GlobalMemory;

// An aligned block of 512 bytes becomes visible whole, in any process. Writes leave their stamps
// and wake whoever waits for them.
class Port {
 public:
  Port(GlobalMemory& memory, Agent& agent, Time start, Time done,
       std::byte* const* buffers = nullptr)
      : memory_(memory), agent_(agent), buffers_(buffers), start_(start), done_(done) {}

  // A buffer of the operation's core. The announced extents have been checked against its size.
  std::byte* local(Space space, LocalAddress address = {}) const {
    return buffers_[raw(space)] + raw(address);
  }

  // Asks the host's caches for bytes that will be used in short, scattered pieces.
  void warm(Space space, const Extent& extent) const;

  // A GM address may also be any host address.
  void read(void* into, GmAddress from, std::uint64_t bytes);
  void write(GmAddress to, const void* from, std::uint64_t bytes);
  // `whole_bytes` is the size of the transfer, if this is only a part of it.
  void copy(GmAddress to, GmAddress from, std::uint64_t bytes, std::uint64_t whole_bytes = 0);

  // Calls `change(piece, offset, bytes)` for consecutive pieces of the range, while no other
  // process can touch the piece. Pieces end at multiples of 512 bytes in GM. For a piece on another
  // host the call may be repeated, and only the last one counts.
  using Change = FunctionRef<void(std::byte*, std::uint64_t, std::uint64_t)>;
  void update(GmRange range, Change change);

  // For an effect that runs later, on any thread. Its port reaches only the core's buffers and
  // reads only private GM, and this one notes beforehand what it will read. Not under --check,
  // where the bytes lie elsewhere than at their addresses.
  Port detached() const;
  void note_read(const Extent& extent);

  // An operation ends after the last write that it read.
  Time done() const;
  const Stamp& latest_read() const { return latest_read_; }

 private:
  Time since() const { return std::max(start_, latest_read_.time); }
  Stamp own_stamp() const;
  void read_remote(void* into, GmRange range);
  bool try_copy_side_by_side(GmRange to, GmAddress from, MoveBytes move);
  void copy_in_pieces(GmRange to, GmAddress from, MoveBytes move);
  void copy_in_two_steps(GmRange to, GmAddress from);

  GlobalMemory& memory_;
  Agent& agent_;
  std::byte* const* buffers_;  // By space.
  Time start_;
  Time done_;
  Stamp latest_read_;
  bool is_detached_ = false;
};

using EffectRef = FunctionRef<void(Port&)>;

}  // namespace shmsim
