// The copies of the MTE pipes. A target in DN, ZN or NN is treated as the transpose of one in ND,
// NZ or ZZ, so there are three kinds: rows of bytes, matrices into NZ, and scales into ZZ.
#include <fmt/core.h>

#include "device/ascendc/copy/tensor_copy.h"
#include "device/ascendc/tensor_api/view.h"
#include "shmsim/ascendc/layout_copy.h"

namespace shmsim::tensor_api {
namespace {

using namespace ascendc;

constexpr std::int64_t kBlock = kBlockBytes;

// Runs that follow each other on both sides are one run.
void join_runs(RowCopy& copy) {
  const auto abut = [&](std::int64_t CopySide::* stride) {
    const auto bytes = static_cast<std::int64_t>(copy.row_bytes);
    return copy.to.*stride == bytes && copy.from.*stride == bytes;
  };
  if (copy.rows == 1 || abut(&CopySide::row_stride)) {
    copy.row_bytes *= copy.rows;
    copy.rows = std::exchange(copy.planes, 1);
    copy.to.row_stride = copy.to.plane_stride;
    copy.from.row_stride = copy.from.plane_stride;
  }
  if (copy.planes == 1 && abut(&CopySide::row_stride)) {
    copy.row_bytes *= std::exchange(copy.rows, 1);
  }
}

// Each run in a core's buffer starts a block. To or from GM they may instead lie end to end, and
// then this returns true.
bool check_strides(Core& core, const RowCopy& copy, const CopySide& side, bool with_gm) {
  const bool rows_in_blocks = copy.rows == 1 || side.row_stride % kBlock == 0;
  const bool is_compact =
      !rows_in_blocks && with_gm && side.row_stride == static_cast<std::int64_t>(copy.row_bytes);
  const bool rows_fit = rows_in_blocks || is_compact;
  if (!rows_fit || (copy.planes > 1 && side.plane_stride % kBlock != 0)) {
    core.fail(FindingKind::misaligned,
              fmt::format("gives Copy a layout in {} with a stride of {} bytes, which is not a "
                          "multiple of {}",
                          name_of(side.place.space), rows_fit ? side.plane_stride : side.row_stride,
                          kBlock));
  }
  return is_compact;
}

// `count` runs of `length` elements in each matrix.
void copy_runs(Core& core, const View& to, const View& from, std::int64_t count,
               std::int64_t length, std::int64_t target_stride, std::int64_t source_stride) {
  const bool reads_gm = from.start.position == AscendC::TPosition::GM;
  const bool writes_gm = to.start.position == AscendC::TPosition::GM;
  const bool with_gm = reads_gm || writes_gm;
  RowCopy copy = copy_between(
      core, "Copy", with_gm ? chip_table::DataCopyPad : chip_table::DataCopy, to.start, from.start);
  copy.row_bytes = ceil_div(length * bits_of(from.type), 8);
  copy.rows = count;
  copy.planes = from.matrices;
  copy.to.row_stride = bytes_of(to, target_stride);
  copy.from.row_stride = bytes_of(from, source_stride);
  copy.to.plane_stride = bytes_of(to, to.matrix_stride);
  copy.from.plane_stride = bytes_of(from, from.matrix_stride);
  join_runs(copy);
  if (!reads_gm) {
    check_strides(core, copy, copy.from, with_gm);
  }
  const bool is_compact = !writes_gm && check_strides(core, copy, copy.to, with_gm);
  if (!with_gm) {
    copy.row_bytes = round_up(copy.row_bytes, kBlockBytes);
  } else if (reads_gm) {
    copy.padding = Padding::to_whole_blocks(copy.row_bytes * (is_compact ? copy.rows : 1),
                                            ceil_div(bits_of(from.type), 8));
    copy.padding.joined = is_compact;
  }
  issue_copy(core, copy);
}

// `unit` is the bytes that move as one element: a pair of 4-bit numbers or of scales does.
struct IntoNz {
  std::int64_t unit;
  std::int64_t rows;
  std::int64_t row_bytes;
  std::int64_t line_stride;  // The strides are in bytes.
  bool column_major;
  std::int64_t target_row_stride;
  std::int64_t target_panel_stride;
};

void copy_into_nz(Core& core, const View& to, const View& from, const IntoNz& copy) {
  const auto units = [&](std::int64_t bytes) { return bytes / copy.unit; };
  const AscendC::Nd2NzParams shape(
      field<std::uint16_t>(core, "batch", from.matrices),
      field<std::uint16_t>(core, "number of rows", copy.rows), units(copy.row_bytes),
      units(bytes_of(from, from.matrix_stride)), units(copy.line_stride),
      field<std::uint16_t>(core, "stride in blocks", copy.target_panel_stride / kBlock),
      copy.target_row_stride / kBlock, units(bytes_of(to, to.matrix_stride)));
  copy_to_nz(to.start, from.start,
             {shape, static_cast<std::uint8_t>(copy.unit), copy.column_major, false});
}

void copy_matrix(Core& core, const View& to, const View& from) {
  const std::int64_t rows = size_of(from.rows);
  const std::int64_t columns = size_of(from.columns);
  const std::uint32_t bits = bits_of(from.type);
  if (to.format != Format::nz) {
    copy_runs(core, to, from, rows, columns, step_of(to.rows), step_of(from.rows));
  } else if (from.format == Format::nz) {
    require_c0(core, to, from.columns.inner);
    copy_runs(core, to, from, from.columns.outer, rows * from.columns.inner,
              to.columns.outer_stride, from.columns.outer_stride);
  } else {
    require_c0(core, to, 8 * kBlock / bits);
    const bool column_major = from.format == Format::dn;
    copy_into_nz(core, to, from,
                 {.unit = static_cast<std::int64_t>(ceil_div(bits, 8)),
                  .rows = rows,
                  .row_bytes = static_cast<std::int64_t>(ceil_div(columns * bits, 8)),
                  .line_stride = bytes_of(from, step_of(column_major ? from.columns : from.rows)),
                  .column_major = column_major,
                  .target_row_stride = bytes_of(to, step_of(to.rows)),
                  .target_panel_stride = bytes_of(to, to.columns.outer_stride)});
  }
}

// Scales in ZZ are NZ of the transposed matrix of their pairs.
void copy_scales(Core& core, const View& to, const View& from) {
  constexpr std::int64_t kPair = 2;
  require_c0(core, to, kPair);
  const bool by_rows = from.format == Format::scale_rows;
  copy_into_nz(core, to, from,
               {.unit = kPair,
                .rows = static_cast<std::int64_t>(ceil_div(size_of(from.columns), kPair)),
                .row_bytes = size_of(from.rows) * kPair,
                .line_stride = by_rows ? step_of(from.rows) : from.columns.outer_stride,
                .column_major = by_rows,
                .target_row_stride = to.columns.outer_stride,
                .target_panel_stride = to.rows.outer_stride});
}

}  // namespace

void copy_view(const View& to, const View& from) {
  Core& core = Core::current();
  const bool reads_gm = from.start.position == AscendC::TPosition::GM;
  if (is_empty(from) || !core.has(space_of(core, (reads_gm ? to : from).start.position))) {
    return;
  }
  switch (to.format) {
    case Format::nd:
    case Format::nz:
    case Format::scale_rows:
      return for_even_rows(to, from, size_of(from.rows), [&](const View& part, const View& read) {
        copy_matrix(core, part, read);
      });
    case Format::zz:
      if (from.format != Format::zz) {
        return copy_scales(core, to, from);
      }
      require_c0(core, to, from.columns.inner);
      return copy_runs(core, to, from, from.rows.outer, from.rows.inner * size_of(from.columns),
                       to.rows.outer_stride, from.rows.outer_stride);
    case Format::scale_pairs_of_columns:
      return copy_runs(core, to, from, from.columns.outer, from.columns.inner * size_of(from.rows),
                       to.columns.outer_stride, from.columns.outer_stride);
    default:
      return copy_view(transposed(to), transposed(from));
  }
}

}  // namespace shmsim::tensor_api
