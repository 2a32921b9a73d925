// What a PE may ask of another island of its job. An island is the PEs of one host, which share
// memory; its gateway serves the requests. All run one build, so these travel as they lie in
// memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>
#include <type_traits>

#include "device/base/patience.h"
#include "device/order/agent.h"

namespace shmsim {

// In the order of their first PEs. The root is PE 0's, and decides what only one may decide.
enum class IslandId : std::uint32_t { root };

using Bytes = std::span<const std::byte>;

template <typename Value>
Bytes bytes_of(const Value& value) {
  static_assert(std::is_trivially_copyable_v<Value>);
  return std::as_bytes(std::span(&value, 1));
}

// Returns the end of the copy.
inline std::byte* copy_bytes(Bytes bytes, void* to) {
  return std::copy(bytes.data(), bytes.data() + bytes.size(), static_cast<std::byte*>(to));
}

// Takes it off the front.
template <typename Value>
Value take(Bytes& bytes) {
  Value value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.subspan(sizeof value);
  return value;
}

// Bytes of one PE's part of a window. All but a Read keep to one stripe.
struct OwnedRange {
  GmRange range;
  PeId owner;
};

// Leave to run. While PEs take turns, one holds it at a time.
struct Grant {
  Time until = Time::min();
  bool may_retry = false;
};

enum class JobLockId : std::uint8_t { deciding, drawing, replica, count };

// A comment says what follows a request, and after the arrow what it is answered with.
namespace request {

// ---- Memory ----
struct Read {  // -> The last Stamp after that time, or an empty one; the bytes.
  OwnedRange at;
  Time after;
  bool wants_bytes;
};
struct Write {  // The bytes.
  OwnedRange at;
  Stamp stamp;
  bool rings_watchers;  // Otherwise the writer is told of them all.
};
struct Replace {  // The expected bytes, and the new. -> Whether they were as expected.
  Write write;
};
struct Watch {  // The bytes last seen. -> Whether they differ; if not, the asker watches them.
  OwnedRange at;
};

// ---- The library's own bookkeeping, by offsets in the job's file ----
struct Load {  // -> The bytes.
  std::uint64_t offset;
  std::uint64_t bytes;
};
struct Store {  // The bytes.
  std::uint64_t offset;
};
struct AddToWord {  // -> The sum.
  std::uint64_t offset;
  std::uint64_t amount;
};
struct ClaimWord {  // -> What it holds, which is this if it was 0.
  std::uint64_t offset;
  std::uint64_t value;
};
struct BookPort {  // -> The Time at which the booking ends.
  std::uint64_t ledger;
  Time start;
  Duration service;
  Duration alone;
};

// ---- The board ----
struct Look {  // -> An IslandState, and then each PE there with its Slot.
  bool wants_slots;
};
struct Poke {
  PeId pe;
  Time time;
  bool takes_turns;
};
struct GrantTurn {
  PeId pe;
  Grant grant;
};
struct RingAll {
  bool wants_picture;
};
struct FetchPicture {  // -> Its WaiterRecords.
  PeId pe;
};
struct FindEarliestWork {  // -> EarliestWork.
  Time excused_before;     // Nobody waits any more for hosts that are earlier.
};
struct ExpectHosts {
  Time time;
};
struct Leave {};  // To the asker's own island.

// ---- At the root ----
struct Lock {  // -> Whether the asker holds it.
  JobLockId lock;
  bool waits;
};
struct Unlock {
  JobLockId lock;
};
struct ClaimEnding {};  // An Ending. -> The one that stands.
struct ClaimFinding {   // Its line for the file of findings. -> Whether it is new to the job.
  std::uint64_t key;
};
struct OpenTrace {  // The asker's first chunk. -> Whether the root's file lacks it there.
  std::uint64_t offset;
};
struct AppendToTrace {  // A part of a chunk.
  bool ends_chunk;
};

using All = std::tuple<Read, Write, Replace, Watch, Load, Store, AddToWord, ClaimWord, BookPort,
                       Look, Poke, GrantTurn, RingAll, FetchPicture, FindEarliestWork, ExpectHosts,
                       Leave, Lock, Unlock, ClaimEnding, ClaimFinding, OpenTrace, AppendToTrace>;

template <typename Request, std::size_t kIndex = 0>
constexpr std::uint32_t number_of() {
  if constexpr (std::is_same_v<Request, std::tuple_element_t<kIndex, All>>) {
    return kIndex;
  } else {
    return number_of<Request, kIndex + 1>();
  }
}

}  // namespace request
}  // namespace shmsim
