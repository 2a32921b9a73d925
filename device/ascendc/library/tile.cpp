#include "device/ascendc/library/tile.h"

#include <algorithm>

#include "device/ascendc/vector/walk.h"

namespace shmsim::ascendc::library {
namespace {

// Gives the address of each run of elements, the index of its first in a dense array, and its
// length.
template <typename Visit>
void for_each_run(const Tile& tile, Visit visit) {
  const Rows& rows = tile.layout.rows;
  const std::uint32_t width = tile.layout.is_fractal ? kFractalSide : rows.columns;
  const std::uint64_t pitch = tile.layout.is_fractal ? kFractalSide : rows.pitch;
  for (std::uint64_t left = 0; left < rows.columns; left += width) {
    for (std::uint64_t row = 0; row < rows.count; ++row) {
      visit(tile.start + tile.bytes_of(left * rows.count + row * pitch), row * rows.columns + left,
            std::min<std::uint64_t>(width, rows.columns - left));
    }
  }
}

std::uint64_t bits_of_scalar(const Tile& tile, const std::byte* ub) {
  return tile.kind == Vector::Kind::first_element ? load_element(tile.type, ub + tile.start, 0)
                                                  : tile.start;
}

}  // namespace

Extent Tile::extent() const {
  const Rows& rows = layout.rows;
  if (kind != Vector::Kind::tensor) {
    return Extent::contiguous(start, kind == Vector::Kind::first_element ? bytes_of(1) : 0);
  }
  if (layout.is_fractal) {
    return Extent::contiguous(start, bytes_of(round_up(rows.columns, kFractalSide) * rows.count));
  }
  return rows_of(start, bytes_of(rows.columns), rows.count, bytes_of(rows.pitch));
}

std::vector<float> Tile::floats(const std::byte* ub) const {
  if (kind != Vector::Kind::tensor) {
    const long double value = *this ? value_of(type, bits_of_scalar(*this, ub)) : 0;
    return std::vector<float>(size(), static_cast<float>(value));
  }
  std::vector<float> all(size());
  for_each_run(*this, [&](std::uint64_t address, std::uint64_t first, std::uint64_t count) {
    convert({ElementType::float32, type}, &all[first], ub + address, count);
  });
  return all;
}

std::vector<std::uint64_t> Tile::bits(const std::byte* ub) const {
  std::vector<std::uint64_t> all(size(), bits_of_scalar(*this, ub));
  if (kind == Vector::Kind::tensor) {
    for_each_run(*this, [&](std::uint64_t address, std::uint64_t first, std::uint64_t count) {
      for (std::uint64_t index = 0; index < count; ++index) {
        all[first + index] = load_element(type, ub + address, index);
      }
    });
  }
  return all;
}

std::vector<long double> Tile::values(const std::byte* ub) const {
  if (is_floating(type) || !*this) {
    const std::vector<float> narrow = floats(ub);
    return {narrow.begin(), narrow.end()};
  }
  std::vector<long double> all(size());
  std::ranges::transform(bits(ub), all.begin(),
                         [&](std::uint64_t element) { return value_of(type, element); });
  return all;
}

void Tile::store(std::byte* ub, std::span<const float> values, Rounding rounding) const {
  if (*this) {
    for_each_run(*this, [&](std::uint64_t address, std::uint64_t first, std::uint64_t count) {
      convert({type, ElementType::float32, rounding, overflow}, ub + address, &values[first],
              count);
    });
  }
}

void Tile::store(std::byte* ub, std::span<const std::uint64_t> bits) const {
  if (*this) {
    for_each_run(*this, [&](std::uint64_t address, std::uint64_t first, std::uint64_t count) {
      for (std::uint64_t index = 0; index < count; ++index) {
        store_element(type, ub + address, index, bits[first + index]);
      }
    });
  }
}

void Tile::store(std::byte* ub, std::span<const long double> values) const {
  if (*this) {
    std::vector<std::uint64_t> rounded(values.size());
    std::ranges::transform(values, rounded.begin(), [&](long double value) {
      return round_to(type, value, Rounding::nearest_even, overflow);
    });
    store(ub, rounded);
  }
}

void Tile::fill_rows(std::byte* ub, std::span<const float> one_for_each_row) const {
  std::vector<float> copies(size());
  for (std::uint64_t index = 0; index < copies.size(); ++index) {
    copies[index] = one_for_each_row[index / layout.rows.columns];
  }
  store(ub, copies);
}

}  // namespace shmsim::ascendc::library
