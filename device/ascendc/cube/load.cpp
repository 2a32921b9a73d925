#include "shmsim/ascendc/cube/load.h"

#include <fmt/core.h>

#include <cstdlib>

#include "device/ascendc/copy/tensor_copy.h"
#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/cube/fractal.h"
#include "device/ascendc/numbers/convert.h"
#include "device/core/origins.h"

namespace shmsim::ascendc {
namespace {

// Matrices of one shape, each copied or transposed. Their strides are in fractals.
struct Load {
  const char* name;
  std::uint32_t bits;
  Fractals source;
  Fractals target;
  std::int64_t first = 0;  // Fractals to skip in the source.
  bool transposes = false;
  std::uint32_t repeats = 1;
  std::int64_t source_step = 0;
  std::int64_t target_step = 0;
  Place to = {};
  Place from = {};

  // A repeated matrix is one line of fractals.
  Extent extent(const Place& place, const Fractals& matrix, std::int64_t step) const {
    if (repeats == 1) {
      return matrix.extent(place.address);
    }
    return {place.address,
            kFractalBytes,
            matrix.rows * matrix.columns,
            repeats,
            matrix.rows > 1 ? matrix.offset(1, 0) : matrix.offset(0, 1),
            step * kFractalBytes};
  }

  // Calls `move(target, source)` with the addresses of each fractal that is moved whole.
  template <typename Move>
  void for_each_fractal(Move move) const {
    for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
      const std::uint64_t written = to.address + repeat * target_step * kFractalBytes;
      const std::uint64_t read = from.address + repeat * source_step * kFractalBytes;
      for (std::uint32_t column = 0; column < source.columns; ++column) {
        for (std::uint32_t row = 0; row < source.rows; ++row) {
          move(written + (transposes ? target.offset(column, row) : target.offset(row, column)),
               read + source.offset(row, column));
        }
      }
    }
  }

  Forwarded forward(Origins& origins) const {
    bool has_origins = from.space == Space::l1 &&
                       (to.space == Space::l0a || to.space == Space::l0b) &&
                       to.address % kFractalBytes == 0 && (!transposes || bits == 16);
    for_each_fractal([&](std::uint64_t, std::uint64_t read) {
      has_origins = has_origins && origins.find(from.space, read);
    });
    if (has_origins) {
      for_each_fractal([&](std::uint64_t written, std::uint64_t read) {
        const Origin origin = origins.find(from.space, read);
        origins.note(to.space, written, transposes ? origin.turned() : origin);
      });
    }
    return {.wholly = has_origins};
  }

  void operator()(Port& port) const {
    for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
      std::byte* written = bytes_at(port, to + repeat * target_step * kFractalBytes);
      const Place read = from + repeat * source_step * kFractalBytes;
      if (transposes) {
        transpose_fractals(written, target, bytes_at(port, read), source, bits);
        continue;
      }
      for (std::uint32_t column = 0; column < source.columns; ++column) {
        read_bytes(port, written + target.offset(0, column), read + source.offset(0, column),
                   source.rows * kFractalBytes);
      }
    }
  }
};

void require_whole_squares(Core& core, const Load& load) {
  const std::uint64_t columns = fractal_columns(load.bits);
  if (load.source.rows * kFractalRows % columns != 0 ||
      load.source.columns * columns % kFractalRows != 0) {
    core.fail(
        FindingKind::api_misuse,
        fmt::format("has {} transpose {} by {} fractals of {}-bit elements, which do not make "
                    "whole squares",
                    load.name, load.source.rows, load.source.columns, load.bits));
  }
}

void issue_load(const chip_table::Instruction& form, const Operand& to, const Operand& from,
                Load load) {
  Core& core = Core::current();
  load.to = place_of(core, to);
  load.from = place_of(core, from) + load.first * kFractalBytes;
  if (load.repeats * load.source.rows * load.source.columns == 0 ||
      !admit_load(core, load.name, form, load.to, load.from, load.bits)) {
    return;
  }
  if (load.transposes) {
    require_whole_squares(core, load);
  }
  Operation operation(load.name, pipe_between(core, load.from.space, load.to.space));
  // Whole fractals move, also where a matrix ends inside them.
  operation.touch(load.from.space, AccessMode::read,
                  load.extent(load.from, load.source, load.source_step), true);
  operation.writes(load.to.space, load.extent(load.to, load.target, load.target_step));
  operation.bypasses_l2 = from.uncached;
  core.issue(operation, load);
}

// A load from GM cannot transpose, and ignores the request.
bool transposes(const Operand& from, bool requested) {
  return requested && from.position != AscendC::TPosition::GM;
}

// The fractals of one square, `stride` apart.
Fractals square(std::uint32_t bits, std::int64_t stride) {
  const std::uint32_t columns = fractal_columns(bits);
  return {static_cast<std::uint32_t>(ceil_div(columns, kFractalRows)),
          static_cast<std::uint32_t>(ceil_div(kFractalRows, columns)), stride, stride};
}

// The start and the source stride count `unit` fractals.
void load_squares(const Operand& to, const Operand& from,
                  const AscendC::LoadData2dTransposeParams& params, std::uint32_t bits,
                  std::int64_t unit, std::int64_t source_stride) {
  issue_load(chip_table::LoadDataWithTranspose, to, from,
             {.name = "LoadDataWithTranspose",
              .bits = bits,
              .source = square(bits, source_stride),
              .target = square(bits, params.dstFracGap + 1),
              .first = params.startIndex * unit,
              .transposes = true,
              .repeats = params.repeatTimes,
              .source_step = params.srcStride * (params.addrMode != 0 ? -unit : unit),
              .target_step = params.dstGap + 1});
}

}  // namespace

void load_tiles(Operand to, Operand from, AscendC::LoadData2DParams params, std::uint32_t bits) {
  Core& core = Core::current();
  if (arch_of(core) == abi::Arch::dav_3510 && params.repeatTimes > 1 && core.has(Space::l1) &&
      std::exchange(params.dstGap, 0) != 0) {
    core.report(FindingKind::api_misuse, Gravity::fault, [] {
      return std::string(
          "gives LoadData a dstGap, which dav-3510 ignores; LoadData2DParamsV2 has a dstStride");
    });
  }
  issue_load(chip_table::LoadData, to, from,
             {.name = "LoadData",
              .bits = bits,
              .source = Fractals::nz(1, 1),
              .target = Fractals::nz(1, 1),
              .first = params.startIndex,
              .transposes = transposes(from, params.ifTranspose),
              .repeats = params.repeatTimes,
              .source_step = params.addrMode != 0 ? -params.srcStride : params.srcStride,
              .target_step = params.dstGap + 1});
}

void load_matrix(Operand to, Operand from, AscendC::LoadData2DParamsV2 params, std::uint32_t bits) {
  const Fractals source = {params.mStep, params.kStep, 1, params.srcStride};
  const bool turned = transposes(from, params.ifTranspose);
  Fractals target = turned ? source.transposed(bits) : source;
  target.column_stride = params.dstStride;
  issue_load(
      chip_table::LoadDataV2, to, from,
      {.name = "LoadData",
       .bits = bits,
       .source = source,
       .target = target,
       .first = params.kStartPosition * std::abs(source.column_stride) + params.mStartPosition,
       .transposes = turned});
}

void load_squares(Operand to, Operand from, AscendC::LoadData2dTransposeParams params,
                  std::uint32_t bits) {
  const Fractals one = square(bits, 1);
  load_squares(to, from, params, bits, std::int64_t{one.rows} * one.columns, 1);
}

void load_squares(Operand to, Operand from, AscendC::LoadData2dTransposeParamsV2 params,
                  std::uint32_t bits) {
  if (bits == 32 && Core::current().has(Space::l1)) {
    Core::current().fail(FindingKind::unsupported,
                         "gives LoadData2dTransposeParamsV2 elements of 32 bits, which shmsim does "
                         "not simulate; LoadData with ifTranspose does the same job");
  }
  load_squares(to, from, params, bits, 1, params.srcFracGap + 1);
}

void load_scales(Operand matrix, Operand from, AscendC::LoadData2DMxParams params) {
  Core& core = Core::current();
  const Space space =
      space_of(core, matrix.position) == Space::l0a ? Space::l0a_scale : Space::l0b_scale;
  const std::int64_t source_stride = params.srcStride * kBlockBytes;
  issue_copy(core, {.name = "LoadData",
                    .to = {{space, matrix.address / kBytesPerScaleByte},
                           static_cast<std::int64_t>(params.dstStride * kBlockBytes)},
                    .from = {place_of(core, from) + params.xStartPosition * source_stride +
                                 params.yStartPosition * kBlockBytes,
                             source_stride},
                    .row_bytes = params.yStep * kBlockBytes,
                    .rows = params.xStep});
}

void load_sparse(Operand to, Operand from, Operand indices, AscendC::LoadData2DParams params) {
  Core& core = Core::current();
  if (!core.has(Space::l1)) {
    return;
  }
  load_tiles(to, from, {params.startIndex, params.repeatTimes, 1, 0, 0, false, 0}, 8);
  if (space_of(core, to.position) != Space::l0b) {
    fail_without_path(core, chip_table::LoadDataWithSparse, space_of(core, from.position),
                      space_of(core, to.position), 8);
  }
  constexpr std::uint64_t kIndexFractalBytes = kFractalBytes / kBytesPerIndexByte;
  const Place source = place_of(core, indices) + params.startIndex * kIndexFractalBytes;
  const std::uint64_t bytes = params.repeatTimes * kIndexFractalBytes;
  const auto kept = sparse_indices(core);
  Operation operation("LoadDataWithSparse", Pipe::mte1);
  operation.reads(source.space, Extent::contiguous(source.address, bytes));
  core.issue(operation, [=](Port& port) {
    read_bytes(port, kept->data() + to.address / kBytesPerIndexByte, source, bytes);
  });
}

void fill_tiles(Operand to, AscendC::InitConstValueParams<std::uint64_t> params,
                std::uint32_t element_bytes) {
  Core& core = Core::current();
  const Place place = place_of(core, to);
  if (!core.has(Space::l1) || !chip_table::require(core, chip_table::FillOfTiles,
                                                   {.mode = chip_table::mode(place.space)})) {
    return;
  }
  const std::int64_t unit = place.space == Space::l1 ? kBlockBytes : kFractalBytes;
  require_aligned(core, "Fill", place, unit);
  const Extent target =
      core.type() == CoreType::unified
          ? Extent::contiguous(place.address, params.repeatTimes * kFractalBytes)
          : Extent::strided(place.address, params.blockNum * unit, params.repeatTimes,
                            (params.blockNum + params.dstGap) * unit);
  Operation operation("Fill", place.space == Space::l1 ? Pipe::mte2 : Pipe::mte1);
  core.issue(operation.writes(place.space, target), [=](Port& port) {
    target.for_each_row([&](std::uint64_t start) {
      fill_elements(bytes_at(port, {place.space, start}), target.row_bytes, params.initValue,
                    element_bytes);
    });
  });
}

void load_bias(Operand to, Operand from, ElementType source, const Bursts& bursts) {
  Core& core = Core::current();
  RowCopy copy = copy_between(core, "DataCopy", chip_table::DataCopy, to, from);
  if (!reaches(core, copy.from.place)) {
    return;
  }
  if (copy.to.place.space != Space::bias) {
    core.fail(FindingKind::unsupported,
              "has DataCopy change a type, which only a copy from L1 to the bias table does");
  }
  const std::int64_t unit = burst_unit(core, Space::bias);
  copy.rows = bursts.count;
  copy.row_bytes = bursts.length * unit;
  copy.from.row_stride = copy.row_bytes + bursts.source_gap * kBlockBytes;
  copy.to.row_stride = 2 * copy.row_bytes + bursts.target_gap * unit;
  Extent target = copy.target();
  target.row_bytes *= 2;
  Operation operation(copy.name, Pipe::mte1);
  operation.touch(copy.from.place.space, AccessMode::read, copy.source(), true);
  core.issue(operation.writes(Space::bias, target), [=](Port& port) {
    copy.for_each_row([&](std::uint64_t written, std::uint64_t read) {
      convert({ElementType::float32, source}, bytes_at(port, {Space::bias, written}),
              bytes_at(port, {copy.from.place.space, read}), copy.row_bytes / 2);
    });
  });
}

}  // namespace shmsim::ascendc
