// What an operation announces about itself: its pipe, its work and the bytes that it touches. The
// clock and the observers know operations only in this form.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "device/base/site.h"
#include "device/base/units.h"

namespace shmsim {

class Core;
class Links;

enum class CoreType : std::uint8_t { vector, cube, unified };

enum class Pipe : std::uint8_t { scalar, vector, cube, mte1, mte2, mte3, fixpipe };
inline constexpr std::size_t kPipeCount = 7;
std::string_view name_of(Pipe pipe);  // As in PIPE_MTE2 and MTE3_S.

// GM, or one of a core's own buffers.
enum class Space : std::uint8_t { gm, ub, l1, l0a, l0b, l0c, bias, fixpipe, l0a_scale, l0b_scale };
inline constexpr std::size_t kSpaceCount = 10;
std::string_view name_of(Space space);

// Planes of rows of bytes. Strides run from start to start, and may be 0 or negative.
struct Extent {
  std::uint64_t start;
  std::uint64_t row_bytes;
  std::uint32_t rows;
  std::uint32_t planes;
  std::int64_t row_stride;
  std::int64_t plane_stride;

  static constexpr Extent contiguous(std::uint64_t start, std::uint64_t bytes) {
    return {start, bytes, 1, 1, 0, 0};
  }
  static constexpr Extent strided(std::uint64_t start, std::uint64_t row_bytes, std::uint32_t rows,
                                  std::int64_t row_stride) {
    return {start, row_bytes, rows, 1, row_stride, 0};
  }

  constexpr std::uint64_t bytes() const { return row_bytes * rows * planes; }
  constexpr bool is_one_row() const { return (rows | planes) == 1; }
  // The bounds of a non-empty extent.
  constexpr std::uint64_t lowest() const {
    if (is_one_row()) {
      return start;
    }
    return start + reach(row_stride < 0, rows, row_stride) +
           reach(plane_stride < 0, planes, plane_stride);
  }
  constexpr std::uint64_t end() const {
    if (is_one_row()) {
      return start + row_bytes;
    }
    return start + row_bytes + reach(row_stride > 0, rows, row_stride) +
           reach(plane_stride > 0, planes, plane_stride);
  }

  template <typename Visit>
  void for_each_row(Visit visit) const {
    for (std::int64_t plane = 0; plane < planes; ++plane) {
      for (std::int64_t row = 0; row < rows; ++row) {
        visit(start + static_cast<std::uint64_t>(plane * plane_stride + row * row_stride));
      }
    }
  }

 private:
  static constexpr std::uint64_t reach(bool counts, std::uint32_t count, std::int64_t stride) {
    return counts ? static_cast<std::uint64_t>(stride) * (count - 1) : 0;
  }
};

enum class AccessMode : std::uint8_t {
  read,
  write,
  update,  // Reads, then writes, as an accumulating Mmad does.
  atomic,  // An update that other atomics cannot split.
};

// Whose memory a GM access reaches. The machine fills this in.
struct Home {
  enum class Kind : std::uint8_t { own, peer, host };
  Kind kind;
  // For a peer: whether it is on another server, its place on the wires to it, and those.
  bool is_far;
  PeId pe;
  Links* links;
};

struct Access {
  Extent extent;
  Space space;
  AccessMode mode;
  // The extent is only a bound (a gather's source, a masked write), or the bytes are padding or
  // scratch whose values do not matter: it is not evidence of reading unwritten memory.
  bool loose;
  Home home;
  // The other core of the pair whose buffer this is; null for the operation's own core.
  Core* owner;
  // A vector instruction keeps values of its own in these bytes, which spoils what they held.
  bool scratch;

  bool reads() const { return mode != AccessMode::write; }
  bool writes() const { return mode != AccessMode::read; }
};

// What an operation costs, apart from the bytes that it moves to or from GM.
enum class WorkKind : std::uint8_t {
  transfer,       // A copy, costed by its accesses. Any amount is idle cycles spread over it.
  prefetch,       // Brings the one extent into L2. No amount, and no byte changes.
  vector_simple,  // Repeats of 256 bytes: add, multiply, compare, cast, move.
  vector_slow,    // Repeats: divide, exp, ln, square root.
  vector_reduce,  // Repeats: sums, extremes, sorting.
  vector_gather,  // Elements addressed one by one.
  simt,           // Threads, which are costed by their warps.
  cube_8bit,      // Multiply-adds, padded to whole fractals.
  cube_16bit,     //
  cube_32bit,     //
  cycles,         // A plain number of core cycles.
};

struct Work {
  WorkKind kind = WorkKind::transfer;
  std::uint64_t amount = 0;
};

class Operation {
 public:
  static constexpr std::size_t kMaxAccesses = 8;

  // `name` must outlive the run. The pipe means nothing for streams, engines and hosts.
  Operation(const char* name, Pipe pipe, Work work = {}) : name(name), work(work), pipe(pipe) {}

  // Empty extents are left out.
  Operation& touch(Space space, AccessMode mode, const Extent& extent, bool loose = false) {
    if (extent.bytes() != 0) {
      accesses_.at(count_++) = {extent, space, mode, loose, {}, nullptr, false};
    }
    return *this;
  }
  Operation& reads(Space space, const Extent& extent) {
    return touch(space, AccessMode::read, extent);
  }
  Operation& writes(Space space, const Extent& extent) {
    return touch(space, AccessMode::write, extent);
  }
  Operation& reads(GmRange range) {
    return reads(Space::gm, Extent::contiguous(raw(range.start), range.bytes));
  }
  Operation& writes(GmRange range) {
    return writes(Space::gm, Extent::contiguous(raw(range.start), range.bytes));
  }

  std::span<const Access> accesses() const { return {accesses_.data(), count_}; }
  std::span<Access> accesses() { return {accesses_.data(), count_}; }

  const char* name;
  Site site;  // A core fills this in at issue.
  Work work;
  Pipe pipe;
  bool via_tensor = false;   // Its operands are tensors, so automatic synchronisation covers it.
  bool bypasses_l2 = false;  // The program asked for its GM side not to be cached.
  bool signals = false;      // A library signal, wait or barrier: it exists to carry order.
  bool stages = false;  // Its side in UB is a library's staging buffer, not the program's data.
  bool sums = false;    // Its atomic access adds integers, so its order among others is no matter.
  bool by_all_cores = false;  // A stream's own, which stands for a kernel that is not simulated.
  // Bytes at the start and at the end of each written row whose values a card leaves undefined.
  std::uint16_t undefined_before = 0;
  std::uint16_t undefined_after = 0;
  // For scalar accesses only.
  bool cached = false;          // It goes through the core's scalar cache.
  bool deciding = false;        // Its value decides whether a loop of the program goes on.
  bool spins = false;           // It decides a loop that has no way to fetch a new value.
  const void* value = nullptr;  // In GM: what it stores, or has loaded once it has ended.

 private:
  std::uint8_t count_ = 0;
  std::array<Access, kMaxAccesses> accesses_;
};

// What carries out operations, one after another.
enum class AgentKind : std::uint8_t {
  host,      // A thread of the program.
  stream,    //
  pipe,      // Of a core; the scalar unit is one.
  sdma,      // One queue of an engine.
  rdma,      //
  udma,      //
  junction,  // Does no work: it gathers the order of many agents, as a barrier does.
  hccl,      // The server of a communicator, or with an index from 1 its queue to one rank.
};

}  // namespace shmsim
