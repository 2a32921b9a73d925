// How a vector operation passes over UB. It runs repeat after repeat; each reads all its operands,
// then writes its active lanes. So a repeat sees what earlier ones wrote, which kernels use to
// accumulate with a stride of 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/ascendc/vector/unit.h"

namespace shmsim::ascendc {

struct Walk {
  static Walk dense(std::uint32_t lanes, std::uint64_t count);
  static Walk uniform(std::uint32_t lanes, std::uint32_t repeats, const LaneMask& mask) {
    return {lanes, mask == LaneMask{} ? 0 : repeats, mask, mask};
  }

  const LaneMask& mask_of(std::uint32_t repeat) const {
    return repeat + 1 == repeats ? last_mask : mask;
  }
  // Whether every lane is active, up to some point in the last repeat.
  bool is_unbroken() const {
    return last_mask.is_leading() && (repeats == 1 || mask == LaneMask::leading(lanes));
  }
  std::uint64_t span() const {
    return repeats == 0 ? 0 : std::uint64_t{repeats - 1} * lanes + last_mask.end();
  }

  std::uint32_t lanes;  // Of a repeat.
  std::uint32_t repeats;
  LaneMask mask;
  LaneMask last_mask;
};

// Also leaves the mask register as the call does. The widest element sets the lanes.
Walk walk_of(Core& core, const char* name, const Repeats& repeats, std::uint32_t widest_bits);

// Where one operand's lanes lie. All distances are in bytes.
struct Stream {
  // Lanes that follow each other within a repeat.
  static Stream packed(std::uint64_t start, ElementType type, std::uint64_t repeat_stride) {
    return {start, type, kBlockBytes, repeat_stride};
  }

  std::uint64_t bytes_of(std::uint64_t lanes) const { return ceil_div(lanes * bits_of(type), 8); }
  std::uint64_t address_of(std::uint32_t repeat, std::uint32_t lane) const {
    const std::uint64_t offset = bytes_of(lane);
    return start + repeat * repeat_stride + offset / block_bytes * block_stride +
           offset % block_bytes;
  }
  bool is_dense(const Walk& walk) const {
    return block_stride == block_bytes &&
           (walk.repeats == 1 || repeat_stride == bytes_of(walk.lanes));
  }

  void read(const std::byte* ub, std::uint32_t repeat, std::uint32_t lanes, std::byte* into) const;
  void write(std::byte* ub, std::uint32_t repeat, const LaneMask& mask,
             const std::byte* from) const;
  // Adds at most two extents.
  void announce(Operation& operation, AccessMode mode, const Walk& walk) const;

  std::uint64_t start;
  ElementType type;
  std::uint64_t block_stride;
  std::uint64_t repeat_stride;
  std::uint32_t block_bytes = kBlockBytes;
};

// Ends the run unless the tensor is in UB and aligned.
std::uint64_t address_of(Core& core, const char* name, const Vector& tensor,
                         std::uint64_t alignment = kBlockBytes);
Stream stream_of(Core& core, const char* name, const Vector& tensor, const Repeats& repeats,
                 const Walk& walk);
// A tensor with its own strides.
Stream stream_of(Core& core, const char* name, const Vector& tensor);

// An operand that is read: a tensor, a scalar, or a tensor's first element.
struct Source {
  Source(Core& core, const char* name, const Vector& vector, const Repeats& repeats,
         const Walk& walk);

  bool is_tensor() const { return kind == Vector::Kind::tensor; }
  void announce(Operation& operation, const Walk& walk) const;
  void read(const std::byte* ub, std::uint32_t repeat, std::uint32_t lanes, Row& into) const;

  Vector::Kind kind;
  Stream stream;  // Its start holds the bits of a scalar.
};

inline Operation vector_operation(const char* name, WorkKind kind, std::uint64_t amount) {
  Operation operation(name, Pipe::vector, {kind, amount});
  operation.via_tensor = true;
  return operation;
}

// Reports an operation whose last announced bytes, its result, leave the tensor's buffer.
void check_result(Core& core, const Operation& operation, const Vector& result);

// Rows that follow each other, or lie on each other, are one.
Extent rows_of(std::uint64_t start, std::uint64_t row_bytes, std::uint32_t rows,
               std::uint64_t stride);

}  // namespace shmsim::ascendc
