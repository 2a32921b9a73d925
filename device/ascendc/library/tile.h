// Where an operand of a high-level call lies in UB, and its way to and from dense arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "device/ascendc/numbers/convert.h"
#include "device/base/operation.h"
#include "shmsim/ascendc/library/engine.h"

namespace shmsim::ascendc::library {

inline constexpr std::uint32_t kFractalSide = 16;

constexpr Rows line_of(std::uint32_t count) { return {1, count, count}; }
constexpr Rows with_padding(const Rows& rows) { return {rows.count, rows.pitch, rows.pitch}; }
constexpr std::uint32_t per_block(ElementType type) { return 8 * kBlockBytes / bits_of(type); }

struct Layout {
  Layout(const Rows& rows, bool has_padding = false, bool is_fractal = false)
      : rows(rows), has_padding(has_padding), is_fractal(is_fractal) {}

  Rows rows;
  bool has_padding;  // Some of the elements only fill up, so nobody need have written them.
  bool is_fractal;   // Strips of 16 columns follow each other.
};

// A scalar stands for every element. An absent operand reads as zeros, and ignores what is stored.
struct Tile {
  explicit operator bool() const { return kind != Vector::Kind::none; }
  std::uint64_t size() const { return std::uint64_t{layout.rows.count} * layout.rows.columns; }
  std::uint64_t bytes_of(std::uint64_t count) const { return ceil_div(count * bits_of(type), 8); }
  Extent extent() const;

  std::vector<float> floats(const std::byte* ub) const;
  std::vector<std::uint64_t> bits(const std::byte* ub) const;
  std::vector<long double> values(const std::byte* ub) const;

  void store(std::byte* ub, std::span<const float> values,
             Rounding rounding = Rounding::nearest_even) const;
  void store(std::byte* ub, std::span<const std::uint64_t> bits) const;
  void store(std::byte* ub, std::span<const long double> values) const;
  void fill_rows(std::byte* ub, std::span<const float> one_for_each_row) const;

  Vector::Kind kind;
  ElementType type;
  std::uint64_t start;  // Or the bits of a scalar.
  Layout layout;
  Overflow overflow = Overflow::wrap;
};

}  // namespace shmsim::ascendc::library
