#include "device/ascendc/cube/fractal.h"

#include <algorithm>
#include <cstring>

#include "device/ascendc/numbers/convert.h"
#include "device/os/leftovers.h"
#include "device/os/transpose.h"

namespace shmsim::ascendc {
namespace {

struct SparseIndices {
  std::shared_ptr<std::vector<std::byte>> bits = std::make_shared<std::vector<std::byte>>();
};

// `move(to, to_index, from, from_index)` copies one element between two fractals.
template <std::uint32_t kColumns, typename Move>
void transpose_with(std::byte* to, const Fractals& target, const std::byte* from,
                    const Fractals& source, Move move) {
  constexpr std::uint32_t kRun = std::min<std::uint32_t>(kColumns, kFractalRows);
  for (std::uint32_t row = 0; row < source.rows * kFractalRows; row += kRun) {
    for (std::uint32_t column = 0; column < source.columns * kColumns; column += kRun) {
      // A square of this size lies within one fractal on each side.
      const std::byte* read = from + source.offset(row / kFractalRows, column / kColumns);
      std::byte* written = to + target.offset(column / kFractalRows, row / kColumns);
      const std::uint32_t first_read = row % kFractalRows * kColumns + column % kColumns;
      const std::uint32_t first_written = column % kFractalRows * kColumns + row % kColumns;
      for (std::uint32_t across = 0; across < kRun; ++across) {
        for (std::uint32_t down = 0; down < kRun; ++down) {
          move(written, first_written + across * kColumns + down, read,
               first_read + down * kColumns + across);
        }
      }
    }
  }
}

template <std::size_t kBytes>
void transpose_bytes(std::byte* to, const Fractals& target, const std::byte* from,
                     const Fractals& source) {
  transpose_with<kBlockBytes / kBytes>(
      to, target, from, source,
      [](std::byte* written, std::size_t at, const std::byte* read, std::size_t index) {
        std::memcpy(written + at * kBytes, read + index * kBytes, kBytes);
      });
}

}  // namespace

Extent Fractals::extent(std::uint64_t start) const {
  if (row_stride == 1) {
    return Extent::strided(start, rows * kFractalBytes, columns, column_stride * kFractalBytes);
  }
  if (column_stride == 1) {
    return Extent::strided(start, columns * kFractalBytes, rows, row_stride * kFractalBytes);
  }
  return {start, kFractalBytes, rows, columns, offset(1, 0), offset(0, 1)};
}

Fractals Fractals::transposed(std::uint32_t element_bits) const {
  const std::uint64_t width = fractal_columns(element_bits);
  return nz(ceil_div(columns * width, kFractalRows), ceil_div(rows * kFractalRows, width));
}

void copy_fractals(std::byte* to, const Fractals& target, const std::byte* from,
                   const Fractals& source) {
  for (std::uint32_t column = 0; column < source.columns; ++column) {
    for (std::uint32_t row = 0; row < source.rows; ++row) {
      std::memcpy(to + target.offset(row, column), from + source.offset(row, column),
                  kFractalBytes);
    }
  }
}

void transpose_fractals(std::byte* to, const Fractals& target, const std::byte* from,
                        const Fractals& source, std::uint32_t element_bits) {
  switch (element_bits) {
    case 8:
      return transpose_bytes<1>(to, target, from, source);
    case 16:
      for (std::uint32_t row = 0; row < source.rows; ++row) {
        for (std::uint32_t column = 0; column < source.columns; ++column) {
          transpose_square_of_shorts(to + target.offset(column, row),
                                     from + source.offset(row, column), kBlockBytes);
        }
      }
      return;
    case 32:
      return transpose_bytes<4>(to, target, from, source);
    default:
      return transpose_with<fractal_columns(4)>(
          to, target, from, source,
          [](std::byte* written, std::size_t at, const std::byte* read, std::size_t index) {
            store_element(ElementType::int4, written, at,
                          load_element(ElementType::int4, read, index));
          });
  }
}

std::shared_ptr<std::vector<std::byte>> sparse_indices(Core& core) {
  const auto& bits = core.state<SparseIndices>().bits;
  bits->resize(core.chip().capacity(Space::l0b) / kBytesPerIndexByte,
               static_cast<std::byte>(kLeftovers & 0xFF));
  return bits;
}

bool admit_load(Core& core, const char* call, const chip_table::Instruction& form, const Place& to,
                const Place& from, std::uint32_t element_bits) {
  if (!core.has(Space::l1)) {
    return false;
  }
  if (!has(arch_of(core), form, use_of_path(from.space, to.space, element_bits))) {
    fail_without_path(core, form, from.space, to.space, element_bits);
  }
  const bool to_l0 = to.space == Space::l0a || to.space == Space::l0b;
  require_aligned(core, call, from);
  require_aligned(core, call, to, to_l0 ? kFractalBytes : kBlockBytes);
  return true;
}

}  // namespace shmsim::ascendc
