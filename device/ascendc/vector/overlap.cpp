#include "device/ascendc/vector/overlap.h"

#include <fmt/core.h>

#include <array>
#include <vector>

namespace shmsim::ascendc {
namespace {

std::uint64_t bytes_in_repeat(const Stream& stream, const Walk& walk) {
  return stream.bytes_of(walk.mask_of(0).end());
}

// A bound on where a stream ends.
std::uint64_t end_of(const Stream& stream, const Walk& walk) {
  return stream.start + (walk.repeats - 1) * stream.repeat_stride +
         (bytes_in_repeat(stream, walk) - 1) / kBlockBytes * stream.block_stride + kBlockBytes;
}

// The usual ways of computing in place, which need no closer look.
bool is_plainly_in_place(const Walk& walk, const Stream& result, const Stream& source) {
  if (result.start != source.start || result.block_stride != kBlockBytes ||
      source.block_stride != kBlockBytes) {
    return false;
  }
  return walk.repeats == 1 || (bits_of(result.type) <= bits_of(source.type) &&
                               result.repeat_stride <= source.repeat_stride &&
                               bytes_in_repeat(result, walk) <= source.repeat_stride);
}

// Different columns of the same rows, which never meet.
bool are_side_by_side(const Walk& walk, const Stream& result, const Stream& source) {
  const std::uint64_t pitch = result.repeat_stride;
  if (pitch == 0 || source.repeat_stride != pitch || result.block_stride != kBlockBytes ||
      source.block_stride != kBlockBytes) {
    return false;
  }
  const std::uint64_t column = (source.start % pitch + pitch - result.start % pitch) % pitch;
  return column >= bytes_in_repeat(result, walk) && column + bytes_in_repeat(source, walk) <= pitch;
}

// The blocks of a stream, repeat by repeat, with a bit for each active byte.
class ActiveBlocks {
 public:
  ActiveBlocks(const Stream& stream, const Walk& walk)
      : stream_(stream),
        last_(walk.repeats - 1),
        bytes_{bytes_under(walk.mask), bytes_under(walk.last_mask)} {}

  // Counted in blocks from the start of UB.
  std::uint64_t place(std::uint32_t repeat, std::uint32_t block) const {
    return (stream_.start + repeat * stream_.repeat_stride + block * stream_.block_stride) /
           kBlockBytes;
  }
  std::uint32_t bytes(std::uint32_t repeat, std::uint32_t block) const {
    return static_cast<std::uint32_t>(bytes_[repeat == last_ ? 1 : 0].words[block / 2] >>
                                      block % 2 * kBlockBytes);
  }

 private:
  LaneMask bytes_under(const LaneMask& lanes) const {
    const auto bytes = static_cast<std::uint32_t>(stream_.bytes_of(lanes.end()));
    if (lanes.is_leading()) {
      return LaneMask::leading(bytes);
    }
    return LaneMask::where(std::min(bytes, kRepeatBytes), [&](std::uint32_t byte) {
      return lanes[8 * byte / bits_of(stream_.type)];
    });
  }

  const Stream& stream_;
  std::uint32_t last_;
  std::array<LaneMask, 2> bytes_;
};

void report_overlap(Core& core, FunctionRef<std::string()> text) {
  core.report(FindingKind::api_misuse, Gravity::fault, text);
}

void examine_repeats(Core& core, const char* name, const Walk& walk, const Stream& result,
                     const Stream& source, bool may_read_results) {
  // What the repeats have written in a block: all so far, and the lanes of the present one.
  struct Written {
    std::uint32_t earlier = 0;
    std::uint32_t now = 0;
    std::uint32_t block = 0;
  };
  const ActiveBlocks writes(result, walk);
  const ActiveBlocks reads(source, walk);
  const std::uint64_t first = result.start / kBlockBytes;
  std::vector<Written> written(end_of(result, walk) / kBlockBytes - first);
  const bool same_width = bits_of(result.type) == bits_of(source.type);
  const auto each_block = [](const ActiveBlocks& blocks, std::uint32_t repeat, auto visit) {
    for (std::uint32_t block = 0; block < kRepeatBlocks; ++block) {
      if (const std::uint32_t bytes = blocks.bytes(repeat, block); bytes != 0) {
        visit(block, blocks.place(repeat, block), bytes);
      }
    }
  };
  for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
    each_block(writes, repeat, [&](std::uint32_t block, std::uint64_t place, std::uint32_t bytes) {
      written[place - first].now = bytes;
      written[place - first].block = block;
    });
    each_block(reads, repeat, [&](std::uint32_t block, std::uint64_t place, std::uint32_t bytes) {
      if (place - first >= written.size()) {
        return;
      }
      const Written& there = written[place - first];
      if (same_width && (there.now & bytes) != 0 && there.block != block) {
        report_overlap(core, [&] {
          return fmt::format(
              "gives {} a source that overlaps the destination in part, at byte {} of UB; within "
              "a repeat the two must be the same or apart",
              name, place * kBlockBytes);
        });
      } else if (!may_read_results && (there.earlier & bytes) != 0) {
        report_overlap(core, [&] {
          return fmt::format(
              "has repeat {} of {} read byte {} of UB, which an earlier repeat writes; on a card "
              "it may find the old value",
              repeat, name, place * kBlockBytes);
        });
      }
    });
    each_block(writes, repeat, [&](std::uint32_t, std::uint64_t place, std::uint32_t bytes) {
      written[place - first].earlier |= bytes;
      written[place - first].now = 0;
    });
  }
}

}  // namespace

bool share_bytes(const Extent& one, const Extent& other) {
  if (one.lowest() >= other.end() || other.lowest() >= one.end()) {
    return false;
  }
  bool shared = false;
  one.for_each_row([&](std::uint64_t row) {
    other.for_each_row([&](std::uint64_t other_row) {
      shared = shared || (row < other_row + other.row_bytes && other_row < row + one.row_bytes);
    });
  });
  return shared;
}

void check_overlap(Core& core, const char* name, const Walk& walk, const Stream& result,
                   const Source& source, bool accumulates) {
  const Stream& from = source.stream;
  if (!source.is_tensor() || walk.repeats == 0) {
    return;
  }
  // A result that leaves UB ends the run as it is issued.
  const std::uint64_t end = end_of(result, walk);
  if (from.start >= end || result.start >= end_of(from, walk) ||
      is_plainly_in_place(walk, result, from) || are_side_by_side(walk, result, from) ||
      end > 2 * core.chip().capacity(Space::ub)) {
    return;
  }
  examine_repeats(core, name, walk, result, from,
                  accumulates && (result.repeat_stride == 0 || from.repeat_stride == 0));
}

void check_blocks_apart(Core& core, const char* name, const Walk& walk, const Stream& result) {
  if (result.block_stride == 0 && bytes_in_repeat(result, walk) > kBlockBytes) [[unlikely]] {
    report_overlap(core, [&] {
      return fmt::format(
          "gives {} a block stride of 0 for several blocks of the destination, which has no "
          "defined result",
          name);
    });
  }
}

void check_operands_apart(Core& core, const Operation& operation) {
  for (const Access& write : operation.accesses()) {
    for (const Access& read : operation.accesses()) {
      if (write.writes() && !read.writes() && share_bytes(write.extent, read.extent)) {
        report_overlap(core, [&] {
          return fmt::format("gives {} a source that overlaps the destination; they must be apart",
                             operation.name);
        });
      }
    }
  }
}

}  // namespace shmsim::ascendc
