// The loads from L1 into the cube unit's buffers. What L0B holds is the transpose of a matrix in
// L0A's format, and so are its scales.
#include "shmsim/ascendc/cube/load.h"

#include "device/ascendc/cube/fractal.h"
#include "device/ascendc/tensor_api/view.h"

namespace shmsim::tensor_api {
namespace {

using namespace ascendc;

constexpr std::uint64_t kBiasAlignment = 64;

// Calls `visit(to, from)` for each matrix that both have, on a core that has L1.
template <typename Visit>
void for_each_matrix(const View& to, const View& from, Visit visit) {
  if (is_empty(to) || !Core::current().has(Space::l1)) {
    return;
  }
  for (std::int64_t index = 0; index < std::min(to.matrices, from.matrices); ++index) {
    visit(Core::current(), matrix_at(to, index), matrix_at(from, index));
  }
}

Fractals fractals_of(const View& view) {
  return {static_cast<std::uint32_t>(view.rows.outer),
          static_cast<std::uint32_t>(view.columns.outer), 1,
          bytes_of(view, view.columns.outer_stride) / kFractalBytes};
}

// The instruction transposes whole squares. Where the target ends inside one, only the fractals
// that it has are written.
void load_part_of_squares(Core& core, const View& to, const View& from, const Fractals& source) {
  const std::uint32_t bits = bits_of(to.type);
  const Place written = place_of(core, to.start);
  const Place read = place_of(core, from.start);
  const Fractals target = fractals_of(to);
  admit_load(core, "LoadData", chip_table::LoadDataV2, written, read, bits);
  // The rest of the squares may lie outside the source, and is not read.
  Fractals needed = target.transposed(bits);
  needed.column_stride = source.column_stride;
  Operation operation("LoadData", Pipe::mte1);
  operation.touch(read.space, AccessMode::read, needed.extent(read.address), true);
  core.issue(operation.writes(written.space, target.extent(written.address)), [=](Port& port) {
    const Fractals before = Fractals::nz(source.rows, source.columns);
    const Fractals after = before.transposed(bits);
    const std::size_t bytes = before.offset(0, before.columns);
    std::vector<std::byte> squares(2 * bytes);
    copy_fractals(squares.data(), before, bytes_at(port, read), needed);
    transpose_fractals(&squares[bytes], after, squares.data(), before, bits);
    copy_fractals(bytes_at(port, written), target, &squares[bytes],
                  {target.rows, target.columns, 1, after.column_stride});
  });
}

// The target is NZ.
void load_fractals(Core& core, const View& to, const View& from) {
  const std::uint32_t bits = bits_of(to.type);
  const std::uint32_t width = fractal_columns(bits);
  const bool transposes = from.format != Format::nz;
  const View stored = transposes ? transposed(from) : from;
  require_c0(core, to, width);
  require_c0(core, stored, width);
  const Fractals target = fractals_of(to);
  Fractals source = target;
  source.column_stride = fractals_of(stored).column_stride;
  if (transposes) {
    const std::uint32_t side = std::max<std::uint32_t>(width, kFractalRows);
    source.rows = round_up(size_of(to.columns), side) / kFractalRows;
    source.columns = round_up(size_of(to.rows), side) / width;
    if (source.rows * source.columns != target.rows * target.columns) {
      return load_part_of_squares(core, to, from, source);
    }
  }
  load_matrix(to.start, from.start,
              AscendC::LoadData2DParamsV2(0, 0, source.rows, source.columns, source.column_stride,
                                          target.column_stride, transposes, 0),
              bits);
}

// The target is ZZ, and a fractal of it is one block.
void load_scale_fractals(Core& core, const View& to, const View& from) {
  require_c0(core, to, 2);
  require_c0(core, from, 2);
  Operand matrix = to.start;
  matrix.address *= kBytesPerScaleByte;
  load_scales(matrix, from.start,
              AscendC::LoadData2DMxParams(
                  0, 0, field<std::uint8_t>(core, "number of fractals", to.rows.outer),
                  field<std::uint8_t>(core, "number of fractals", to.columns.outer),
                  from.rows.outer_stride / kBlockBytes, to.rows.outer_stride / kBlockBytes));
}

void load_bias_rows(Core& core, const View& to, const View& from) {
  const Bursts row = {
      1, static_cast<std::uint32_t>(ceil_div(bytes_of(from, size_of(from.columns)), kBlockBytes)),
      0, 0};
  for (std::int64_t index = 0; index < size_of(from.rows); ++index) {
    const Operand written = rows_of(to, index, 1).start;
    const Operand read = rows_of(from, index, 1).start;
    require_aligned(core, "Copy", place_of(core, written), kBiasAlignment);
    require_aligned(core, "Copy", place_of(core, read));
    if (to.type == from.type) {
      copy_blocks(written, read, row);
    } else {
      load_bias(written, read, from.type, row);
    }
  }
}

}  // namespace

void load_view(const View& to, const View& from) {
  if (to.format == Format::zn) {
    return load_view(transposed(to), transposed(from));
  }
  for_each_matrix(to, from, load_fractals);
}

void load_scale_view(const View& to, const View& from) {
  if (to.format == Format::nn) {
    return load_scale_view(transposed(to), transposed(from));
  }
  for_each_matrix(to, from, load_scale_fractals);
}

void load_bias_view(const View& to, const View& from) { for_each_matrix(to, from, load_bias_rows); }

}  // namespace shmsim::tensor_api
