// Matrices as the cube unit holds them: in fractals of 16 rows of 32 bytes.
//
// A layout only says in which order the fractals lie. In NZ those of one column follow each other,
// in ZZ those of one row. L0B holds B as ZN, which is NZ of its transpose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "device/ascendc/core/paths.h"

namespace shmsim::ascendc {

inline constexpr std::int64_t kFractalRows = 16;
inline constexpr std::int64_t kFractalBytes = 512;
// L0C is NZ, and its tiles have 16 by 16 elements whatever their size.
inline constexpr std::uint64_t kResultColumns = 16;
inline constexpr std::int64_t kResultRowBytes = kResultColumns * sizeof(float);

constexpr std::uint32_t fractal_columns(std::uint32_t element_bits) {
  return 8 * kBlockBytes / element_bits;
}

// Counts and strides are in fractals.
struct Fractals {
  std::uint32_t rows;
  std::uint32_t columns;
  std::int64_t row_stride;
  std::int64_t column_stride;

  static Fractals nz(std::uint32_t rows, std::uint32_t columns) { return {rows, columns, 1, rows}; }
  static Fractals zz(std::uint32_t rows, std::uint32_t columns) {
    return {rows, columns, columns, 1};
  }

  std::int64_t offset(std::int64_t row, std::int64_t column) const {
    return (row * row_stride + column * column_stride) * kFractalBytes;
  }
  Extent extent(std::uint64_t start) const;
  // The same elements with rows and columns swapped, as dense NZ.
  Fractals transposed(std::uint32_t element_bits) const;
};

// Both have as many rows and columns.
void copy_fractals(std::byte* to, const Fractals& target, const std::byte* from,
                   const Fractals& source);

// The source is made of whole squares, as large as the longer side of a fractal.
void transpose_fractals(std::byte* to, const Fractals& target, const std::byte* from,
                        const Fractals& source, std::uint32_t element_bits);

// Checks the operands of a load into the cube unit's buffers. False if the call is meant
// for the other core type.
bool admit_load(Core& core, const char* call, const chip_table::Instruction& form, const Place& to,
                const Place& from, std::uint32_t element_bits);

// The buffers of MX scales and of sparse indices mirror the addresses of the matrices.
inline constexpr std::uint64_t kBytesPerScaleByte = 16;
inline constexpr std::uint64_t kBytesPerIndexByte = 4;

// Where LoadDataWithSparse keeps two bits for each byte of L0B. Kernels cannot address it.
std::shared_ptr<std::vector<std::byte>> sparse_indices(Core& core);

}  // namespace shmsim::ascendc
