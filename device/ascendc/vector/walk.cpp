#include "device/ascendc/vector/walk.h"

#include <fmt/core.h>

#include <cstring>

#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {
namespace {

// The bytes of a stream that some repeats touch under one mask.
class Footprint {
 public:
  Footprint(const Stream& stream, const LaneMask& mask, std::uint32_t first_repeat,
            std::uint32_t repeats)
      : stream_(stream),
        mask_(mask),
        start_(stream.start + first_repeat * stream.repeat_stride),
        repeats_(repeats),
        block_lanes_(8 * stream.block_bytes / bits_of(stream.type)) {}

  void announce(Operation& operation, AccessMode mode, bool may_split) const {
    const std::uint32_t first = mask_.first();
    const std::uint32_t end = mask_.end();
    const bool solid = mask_.count() == end - first;
    const std::uint32_t first_block = first / block_lanes_;
    const auto end_block = static_cast<std::uint32_t>(ceil_div(end, block_lanes_));
    const std::uint32_t run_start = first % block_lanes_;
    const std::uint32_t run_end = (end - 1) % block_lanes_ + 1;
    const auto touch = [&](const Extent& extent, bool loose = false) {
      operation.touch(Space::ub, mode, extent, loose);
    };
    if (solid && stream_.block_stride == stream_.block_bytes) {
      touch(lanes(first, end));
    } else if (is_same_in_each_block(run_start, run_end)) {
      touch(blocks(first_block, end_block, run_start, run_end));
    } else if (stream_.block_stride == stream_.block_bytes) {
      touch(lanes(first, end), true);
    } else if (solid && run_start == 0 && may_split) {
      touch(blocks(first_block, end_block - 1, 0, block_lanes_));
      touch(blocks(end_block - 1, end_block, 0, run_end));
    } else {
      touch(blocks(first_block, end_block, 0, block_lanes_), true);
    }
  }

 private:
  std::uint64_t offset_of(std::uint32_t lane) const { return lane * bits_of(stream_.type) / 8; }

  bool is_same_in_each_block(std::uint32_t run_start, std::uint32_t run_end) const {
    return mask_ == LaneMask::where(mask_.end(), [&, first = mask_.first()](std::uint32_t lane) {
             return lane >= first && lane % block_lanes_ >= run_start &&
                    lane % block_lanes_ < run_end;
           });
  }

  Extent lanes(std::uint32_t first, std::uint32_t end) const {
    return rows_of(start_ + offset_of(first), stream_.bytes_of(end) - offset_of(first), repeats_,
                   stream_.repeat_stride);
  }

  Extent blocks(std::uint32_t first, std::uint32_t end, std::uint32_t run_start,
                std::uint32_t run_end) const {
    Extent extent = rows_of(start_ + first * stream_.block_stride + offset_of(run_start),
                            stream_.bytes_of(run_end) - offset_of(run_start), end - first,
                            stream_.block_stride);
    extent.planes = stream_.repeat_stride == 0 ? 1 : repeats_;
    extent.plane_stride = static_cast<std::int64_t>(stream_.repeat_stride);
    return extent;
  }

  const Stream& stream_;
  const LaneMask& mask_;
  std::uint64_t start_;
  std::uint32_t repeats_;
  std::uint32_t block_lanes_;
};

}  // namespace

Extent rows_of(std::uint64_t start, std::uint64_t row_bytes, std::uint32_t rows,
               std::uint64_t stride) {
  if (rows > 1 && stride > row_bytes) {
    return Extent::strided(start, row_bytes, rows, static_cast<std::int64_t>(stride));
  }
  return Extent::contiguous(start, rows == 0 ? 0 : row_bytes + (rows - 1) * stride);
}

Walk Walk::dense(std::uint32_t lanes, std::uint64_t count) {
  return {lanes, static_cast<std::uint32_t>(ceil_div(count, lanes)), LaneMask::leading(lanes),
          LaneMask::leading((count + lanes - 1) % lanes + 1)};
}

Walk walk_of(Core& core, const char* name, const Repeats& repeats, std::uint32_t widest_bits) {
  const std::uint32_t lanes = std::min(8 * kRepeatBytes / widest_bits, kMaxLanes);
  VectorModes& modes = core.state<VectorModes>();
  if (repeats.mask == Repeats::Mask::count) {
    modes.reset_mask();
    return Walk::dense(lanes, repeats.low);
  }
  if (repeats.mask != Repeats::Mask::current) {
    set_mask(repeats);
  }
  modes.use(name);
  if (modes.counts()) {
    return Walk::dense(lanes, static_cast<std::uint32_t>(modes.mask().words[0]));
  }
  if (repeats.mask == Repeats::Mask::leading && repeats.low > lanes) {
    core.report(FindingKind::api_misuse, Gravity::fault, [&] {
      return fmt::format("gives {} a mask of {} elements, but a repeat holds only {} of this type",
                         name, repeats.low, lanes);
    });
  }
  return Walk::uniform(lanes, repeats.times, modes.mask() & LaneMask::leading(lanes));
}

void Stream::read(const std::byte* ub, std::uint32_t repeat, std::uint32_t lanes,
                  std::byte* into) const {
  const std::byte* from = ub + start + repeat * repeat_stride;
  const std::uint64_t bytes = bytes_of(lanes);
  const std::uint64_t piece = block_stride == block_bytes ? bytes : block_bytes;
  for (std::uint64_t done = 0; done < bytes; done += piece, from += block_stride) {
    std::memcpy(into + done, from, std::min(piece, bytes - done));
  }
}

void Stream::write(std::byte* ub, std::uint32_t repeat, const LaneMask& mask,
                   const std::byte* from) const {
  std::byte* into = ub + start + repeat * repeat_stride;
  if (block_stride == block_bytes) {
    copy_lanes(type, into, from, mask);
    return;
  }
  const std::uint32_t block_lanes = 8 * block_bytes / bits_of(type);
  for (std::uint32_t first = 0, end = mask.end(); first < end; first += block_lanes) {
    copy_lanes(type, into, from, mask.part(first, block_lanes));
    into += block_stride;
    from += block_bytes;
  }
}

void Stream::announce(Operation& operation, AccessMode mode, const Walk& walk) const {
  if (walk.repeats == 0) {
    return;
  }
  if (is_dense(walk) && walk.is_unbroken()) {
    operation.touch(Space::ub, mode, Extent::contiguous(start, bytes_of(walk.span())));
  } else if (walk.repeats == 1 || walk.mask == walk.last_mask) {
    Footprint(*this, walk.last_mask, 0, walk.repeats).announce(operation, mode, true);
  } else {
    Footprint(*this, walk.mask, 0, walk.repeats - 1).announce(operation, mode, false);
    Footprint(*this, walk.last_mask, walk.repeats - 1, 1).announce(operation, mode, false);
  }
}

std::uint64_t address_of(Core& core, const char* name, const Vector& tensor,
                         std::uint64_t alignment) {
  const Place place = place_of(core, tensor.at);
  if (place.space != Space::ub) [[unlikely]] {
    core.fail(FindingKind::api_misuse,
              fmt::format("gives {} a tensor in {}, but the vector unit reaches only UB", name,
                          name_of(place.space)));
  }
  require_aligned(core, name, place, alignment);
  return place.address;
}

void check_result(Core& core, const Operation& operation, const Vector& result) {
  if (!operation.accesses().empty() && operation.accesses().back().writes()) {
    check_within_buffer(core, operation.name, result.at, operation.accesses().back().extent.end());
  }
}

Stream stream_of(Core& core, const char* name, const Vector& tensor) {
  return {address_of(core, name, tensor), tensor.type, tensor.block_stride * kBlockBytes,
          tensor.repeat_stride * kBlockBytes};
}

Stream stream_of(Core& core, const char* name, const Vector& tensor, const Repeats& repeats,
                 const Walk& walk) {
  Stream stream = stream_of(core, name, tensor);
  if (repeats.mask == Repeats::Mask::count) {
    stream.repeat_stride = stream.bytes_of(walk.lanes);
  }
  return stream;
}

Source::Source(Core& core, const char* name, const Vector& vector, const Repeats& repeats,
               const Walk& walk)
    : kind(vector.kind), stream(Stream::packed(vector.at.address, vector.type, 0)) {
  if (kind == Vector::Kind::tensor) {
    stream = stream_of(core, name, vector, repeats, walk);
    if (walk.repeats != 0) {
      check_source_start(core, name, vector.at);
    }
  } else if (kind == Vector::Kind::first_element) {
    stream.start = address_of(core, name, vector, bytes_of(vector.type));
  }
}

void Source::announce(Operation& operation, const Walk& walk) const {
  if (kind == Vector::Kind::tensor) {
    stream.announce(operation, AccessMode::read, walk);
  } else if (kind == Vector::Kind::first_element) {
    operation.reads(Space::ub, Extent::contiguous(stream.start, stream.bytes_of(1)));
  }
}

void Source::read(const std::byte* ub, std::uint32_t repeat, std::uint32_t lanes, Row& into) const {
  if (kind == Vector::Kind::tensor) {
    stream.read(ub, repeat, lanes, into.data());
  } else if (kind != Vector::Kind::none) {
    fill(stream.type, into.data(),
         kind == Vector::Kind::scalar ? stream.start
                                      : load_element(stream.type, ub + stream.start, 0),
         lanes);
  }
}

}  // namespace shmsim::ascendc
