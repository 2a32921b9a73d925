#include "device/ascendc/tensor_api/view.h"

#include <fmt/core.h>

#include <utility>

namespace shmsim::tensor_api {

View transposed(View view) {
  std::swap(view.rows, view.columns);
  view.format = transposed(view.format);
  return view;
}

View advanced(View view, std::int64_t elements) {
  view.start.address += bytes_of(view, elements);
  return view;
}

View matrix_at(const View& batch, std::int64_t index) {
  View one = advanced(batch, index * batch.matrix_stride);
  one.matrices = 1;
  return one;
}

bool has_even_rows(const View& view) {
  const Axis& rows = view.rows;
  return rows.inner == 1 || rows.outer == 1 || rows.outer_stride == rows.inner * rows.inner_stride;
}

View rows_of(const View& view, std::int64_t first, std::int64_t count) {
  const Axis& rows = view.rows;
  View part = advanced(
      view, first % rows.inner * rows.inner_stride + first / rows.inner * rows.outer_stride);
  part.rows = {.outer = count, .outer_stride = step_of(rows)};
  return part;
}

void require_c0(Core& core, const View& view, std::int64_t c0) {
  if (view.columns.inner != c0) {
    core.fail(FindingKind::api_misuse,
              fmt::format("gives Copy a layout in {} whose C0 is {}; for {} it must be {} here",
                          name_of(ascendc::space_of(core, view.start.position)), view.columns.inner,
                          spelling_of(view.type), c0));
  }
}

}  // namespace shmsim::tensor_api
