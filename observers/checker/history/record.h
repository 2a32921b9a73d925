// What the checker remembers of one access to some bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "device/base/units.h"
#include "observers/checker/history/arena.h"
#include "observers/checker/history/clock.h"

namespace shmsim::checker {

// Addresses of GM, or keys that stand for the bytes of a core's buffer.
struct Span {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool operator==(const Span&) const = default;
  bool empty() const { return begin >= end; }
  std::uint64_t bytes() const { return end - begin; }
  bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
  bool covers(const Span& other) const { return begin <= other.begin && other.end <= end; }
  Span within(const Span& other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  Span hull(const Span& other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  // `unit` is a power of two.
  Span widened(std::uint64_t unit) const { return {begin & -unit, (end + unit - 1) & -unit}; }
};

inline Span span_of(GmRange range) { return {raw(range.start), raw(range.end())}; }

// The place and the kind of agent that an access comes from, as a ledger stores them.
enum class OriginId : std::uint32_t { none };

// A run of one core's copies from GM, by their serial numbers, which start at 1.
struct Feed {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  bool operator==(const Feed&) const = default;
  explicit operator bool() const { return last != 0; }
  void add(const Feed& other) {
    if (other) {
      *this = *this ? Feed{std::min(first, other.first), std::max(last, other.last)} : other;
    }
  }
};

enum class Role : std::uint8_t { read, write, atomic };

struct Traits {
  Role role : 2 = Role::read;
  bool of_core : 1 = false;    // By a pipe or an engine: `begun` is on a lane of its core.
  bool cached : 1 = false;     // Through the scalar cache.
  bool dirty : 1 = false;      // A cached store that has not been written back.
  bool may_poll : 1 = false;   // A copy whose core has yet to show whether it is a poll.
  bool witnessed : 1 = false;  // A poll saw these bytes land, whatever became of the rest.
  bool duplicate : 1 = false;  // An unordered write stored the same values.
  bool first : 1 = false;      // Nothing had written the bytes before.
  bool signal : 1 = false;     // A library's signal, or a look at one word that may wait for it.
  bool staged : 1 = false;     // A library left the bytes in its staging buffer,
  bool clobbers : 1 = false;   // over data of the program.
  bool by_engine : 1 = false;  // By a queue of SDMA, RDMA or UDMA, which works in order.
  bool bound : 1 = false;      // A read that may need only the start of its bytes.
  bool logged : 1 = false;     // A write of one word that may be a flag; see signal_log.h.
  bool glance : 1 = false;     // A fresh read of one word that only chooses a branch.
  bool selective : 1 = false;  // A download that holds a peer's new data, and may be only for that.

  bool operator==(const Traits&) const = default;
};

// The low bits of a stream's number, and of a launch's among those of its process.
struct [[gnu::packed]] LaunchTag {
  static constexpr std::uint32_t kNumbers = 1 << 13;
  static constexpr std::uint32_t kStreams = 1 << 11;

  std::uint32_t stream : 11 = 0;
  std::uint32_t number : 13 = 0;
};

// Epochs are in the numbering of the ledger that holds the record.
struct Record {
  Span span;
  // Who knows `begun` comes after the call that started the access; who knows `done` comes after
  // the access. While a store is dirty, `done` is instead the first poll that saw it, if any.
  Epoch begun;
  Epoch done;
  OriginId origin = OriginId::none;
  Ref release = Ref::none;  // For a write to GM: what a poll that sees it learns.
  // For a write of meaningless values: the access that first read them from unwritten memory.
  OriginId undefined_by = OriginId::none;
  Feed feed;  // For a write to UB: the copies that its values depend on.
  // The bounds of the whole access, of which `span` may be a part; only the address's low bits.
  std::uint32_t whole_begin = 0;
  std::uint32_t whole_bytes = 0;
  // Only for wording, and so only the low bits. Origins would multiply if they held these.
  std::uint16_t agent_index = 0;
  Traits traits;
  LaunchTag launch;  // For the work of a kernel.

  bool writes() const { return traits.role != Role::read; }
  const Epoch& identity() const { return traits.cached ? begun : done; }
  bool same_access(const Record& other) const {
    return identity() == other.identity() && origin == other.origin &&
           traits.role == other.traits.role;
  }
  // Whether one record could stand for both.
  bool alike(const Record& other) const {
    return done == other.done && begun == other.begun && origin == other.origin &&
           traits == other.traits && release == other.release &&
           undefined_by == other.undefined_by && feed == other.feed;
  }

  Span whole() const {
    const std::uint32_t before = static_cast<std::uint32_t>(span.begin) - whole_begin;
    return Span{span.begin - before, span.begin - before + whole_bytes}.hull(span);
  }
  // A register is loaded whole, so the last load of a buffer may run on into the next one.
  bool strays_into(const Record& write) const {
    return traits.bound && write.whole().begin > whole().begin && write.whole().end >= whole().end;
  }
  void set_whole(const Span& bounds) {
    whole_begin = static_cast<std::uint32_t>(bounds.begin);
    whole_bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(bounds.bytes(), UINT32_MAX));
  }
};
static_assert(sizeof(Record) == 72);

}  // namespace shmsim::checker
