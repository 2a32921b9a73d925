// Measuring and cutting up the views that the Tensor API's copies are given.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "device/ascendc/core/place.h"
#include "shmsim/tensor_api/engine.h"

namespace shmsim::tensor_api {

inline std::int64_t size_of(const Axis& axis) { return axis.inner * axis.outer; }

// From one element to the next, within a fractal.
inline std::int64_t step_of(const Axis& axis) {
  return axis.inner == 1 ? axis.outer_stride : axis.inner_stride;
}

inline std::int64_t bytes_of(const View& view, std::int64_t elements) {
  return elements * bits_of(view.type) / 8;
}

inline bool is_empty(const View& view) {
  return view.matrices <= 0 || size_of(view.rows) <= 0 || size_of(view.columns) <= 0;
}

// The same bytes, with rows and columns swapped.
View transposed(View view);

// The view from so many elements on.
View advanced(View view, std::int64_t elements);

View matrix_at(const View& batch, std::int64_t index);

// Whether one stride leads from each row to the next. It does not in a slice of a feature map's
// width, nor where fractals have gaps between them.
bool has_even_rows(const View& view);

View rows_of(const View& view, std::int64_t first, std::int64_t count);

// Calls `visit(to, from)` with parts of the first `rows` rows, in which both have even rows.
template <typename Visit>
void for_even_rows(const View& to, const View& from, std::int64_t rows, Visit visit) {
  const std::int64_t part = !has_even_rows(from) ? from.rows.inner
                            : !has_even_rows(to) ? to.rows.inner
                                                 : rows;
  for (std::int64_t first = 0; first < rows; first += part) {
    const std::int64_t count = std::min(part, rows - first);
    visit(rows_of(to, first, count), rows_of(from, first, count));
  }
}

// Ends the run unless the view's fractals are so many elements wide.
void require_c0(Core& core, const View& view, std::int64_t c0);

// A parameter of an instruction. A card cuts one that is too large, and that is reported.
template <typename Field>
Field field(Core& core, const char* name, std::int64_t value) {
  ascendc::check_limit(core, name, value, std::numeric_limits<Field>::max());
  return static_cast<Field>(value);
}

}  // namespace shmsim::tensor_api
