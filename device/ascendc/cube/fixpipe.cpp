#include "shmsim/ascendc/cube/fixpipe.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/core/control.h"
#include "device/ascendc/cube/fractal.h"
#include "device/ascendc/cube/quantize.h"
#include "device/ascendc/cube/unit_flags.h"
#include "device/ascendc/numbers/scale_word.h"

namespace shmsim::ascendc {
namespace {

using AscendC::CO2Layout;

constexpr std::uint32_t kMaxColumns = 4095;

struct Mode {
  ElementType from;
  ElementType to;  // int8 stands for uint8 as well.
  Rounding rounding = Rounding::nearest_even;
};

// For each pair of modes from DEQF16 on. The hybrid rounding of hifloat8 is random on a card.
constexpr std::array<Mode, 10> kScaledModes = {{
    {ElementType::int32, ElementType::float16},
    {ElementType::float32, ElementType::int8},
    {ElementType::int32, ElementType::int8},
    {ElementType::float32, ElementType::float8_e4m3},
    {ElementType::float32, ElementType::hifloat8, Rounding::nearest_away},
    {ElementType::float32, ElementType::hifloat8, Rounding::nearest_away},
    {ElementType::int32, ElementType::bfloat16},
    {ElementType::float32, ElementType::float16},
    {ElementType::float32, ElementType::bfloat16},
    {ElementType::float32, ElementType::float32},
}};

bool scales_each_column(QuantMode_t mode) { return mode > DEQF16 && (mode - DEQF16) % 2 == 1; }

// What the setters leave for DataCopy out of L0C.
struct ResultModes {
  std::uint64_t scale = 0;
  Operand scales = {};
  FixpipeBatch batch;
};

// One matrix. It is converted row by row, and then written as runs of contiguous bytes: rows,
// columns, or the panels of NZ, of which the last may be narrower.
struct ResultMove {
  Place to;
  Place from;
  std::uint32_t rows;
  std::uint32_t columns;
  std::int64_t source_row_stride;
  std::int64_t source_tile_stride;
  CO2Layout layout;
  std::uint32_t panel_columns;
  std::int64_t run_stride;
  Quantizer quantizer;
  std::uint64_t scale;
  Place scales;  // In GM where one scale serves all.
  Atomic atomic;

  std::uint64_t size() const { return bits_of(quantizer.conversion.to) / 8; }
  std::uint32_t tiles() const { return ceil_div(columns, kResultColumns); }

  Extent source() const {
    if (source_row_stride == kResultRowBytes) {
      return Extent::strided(from.address, rows * kResultRowBytes, tiles(), source_tile_stride);
    }
    return {from.address, kResultRowBytes, rows, tiles(), source_row_stride, source_tile_stride};
  }

  Extent runs() const {
    switch (layout) {
      case CO2Layout::ROW_MAJOR:
        return Extent::strided(to.address, columns * size(), rows, run_stride);
      case CO2Layout::COLUMN_MAJOR:
        return Extent::strided(to.address, rows * size(), columns, run_stride);
      default:
        return Extent::strided(to.address, size() * rows * panel_columns, columns / panel_columns,
                               run_stride);
    }
  }
  Extent last_panel() const {
    const std::uint64_t rest = layout == CO2Layout::NZ ? columns % panel_columns : 0;
    return Extent::contiguous(to.address + runs().rows * run_stride, rest * rows * size());
  }

  std::vector<std::byte> converted(Port& port) const {
    std::vector<std::uint64_t> words(scales.space == Space::gm ? 1 : columns, scale);
    if (scales.space != Space::gm) {
      read_bytes(port, words.data(), scales, columns * sizeof(std::uint64_t));
    }
    std::vector<std::byte> matrix(size() * rows * columns);
    std::vector<std::byte> line(tiles() * kResultRowBytes);
    for (std::int64_t row = 0; row < rows; ++row) {
      const std::byte* first = bytes_at(port, from + row * source_row_stride);
      for (std::int64_t tile = 0; tile < tiles(); ++tile) {
        std::memcpy(&line[tile * kResultRowBytes], first + tile * source_tile_stride,
                    kResultRowBytes);
      }
      quantizer(&matrix[row * columns * size()], line.data(), columns, words.data(),
                scales.space == Space::gm ? 0 : 1);
    }
    return matrix;
  }

  void write(Port& port, std::uint64_t run, const std::byte* data, std::uint64_t bytes) const {
    const Place place = to + run * run_stride;
    if (place.space == Space::gm) {
      write_gm(port, atomic, GmAddress{place.address}, data, bytes);
    } else {
      std::memcpy(bytes_at(port, place), data, bytes);
    }
  }

  void operator()(Port& port) const {
    const std::vector<std::byte> matrix = converted(port);
    const std::uint64_t row_bytes = columns * size();
    if (layout == CO2Layout::ROW_MAJOR) {
      for (std::uint64_t row = 0; row < rows; ++row) {
        write(port, row, &matrix[row * row_bytes], row_bytes);
      }
      return;
    }
    const std::uint64_t panel_bytes = size() * (layout == CO2Layout::NZ ? panel_columns : 1);
    std::vector<std::byte> run(rows * panel_bytes);
    for (std::uint64_t first = 0; first < row_bytes; first += panel_bytes) {
      const std::uint64_t width = std::min(panel_bytes, row_bytes - first);
      for (std::uint64_t row = 0; row < rows; ++row) {
        std::memcpy(&run[row * width], &matrix[row * row_bytes + first], width);
      }
      write(port, first / panel_bytes, run.data(), rows * width);
    }
  }
};

Quantizer quantizer_of(Core& core, const FixpipeCall& call) {
  const QuantMode_t chosen = call.shape.quantPre;
  if (chosen > VQF322F32_PRE) {
    core.fail(FindingKind::unsupported,
              "moves results out of L0C with a shift to int16, which shmsim does not simulate");
  }
  const Mode mode = chosen == NoQuant    ? Mode{call.from.type, call.from.type}
                    : chosen == F322F16  ? Mode{ElementType::float32, ElementType::float16}
                    : chosen == F322BF16 ? Mode{ElementType::float32, ElementType::bfloat16}
                                         : kScaledModes.at((chosen - DEQF16) / 2);
  if (mode.from != call.from.type || bits_of(mode.from) != 32 ||
      mode.to != (call.to.type == ElementType::uint8 ? ElementType::int8 : call.to.type)) {
    core.fail(FindingKind::api_misuse,
              fmt::format("moves {} out of L0C into {}, but its quantPre turns {} into {}",
                          name_of(call.from.type), name_of(call.to.type), name_of(mode.from),
                          name_of(mode.to)));
  }
  // Unlike the vector unit, the Fixpipe saturates a float that it has scaled.
  const Overflow overflow = call.to.type == ElementType::float32 && floats_saturate(core)
                                ? Overflow::saturate
                                : overflow_in_cast(core, call.to.type);
  return {
      {call.to.type, mode.from, mode.rounding, overflow},
      call.shape.reluEn,
      chosen >= DEQF16 ? Quantizer::Scale::word : Quantizer::Scale::none,
      ~(ScaleWord::kLowMantissa | (arch_of(core) == abi::Arch::dav_3510 ? ScaleWord::kShift : 0))};
}

void check_chip_has(Core& core, const FixpipeCall& call, const ResultMove& move) {
  using namespace chip_table;
  require_path(core, Fixpipe, Space::l0c, move.to.space);
  const bool has_types = require(core, FixpipeOfTypes,
                                 {only(call.from.type), only(call.to.type), mode(move.to.space)});
  if (has_types && call.shape.quantPre >= QF322F16_PRE) {
    require(core, FixpipeScalingWideFloats);
  }
  if (call.layout == CO2Layout::COLUMN_MAJOR) {
    require(core, FixpipeIntoColumns);
  }
}

ResultMove plan(Core& core, const FixpipeCall& call) {
  const FixpipeShape& shape = call.shape;
  const std::uint32_t size = bits_of(call.to.type) / 8;
  const bool is_nz = call.layout == CO2Layout::NZ;
  const std::uint32_t panel_columns = size == 1 ? 32 : shape.isChannelSplit && size == 4 ? 8 : 16;
  const Operand& scales = call.scales.position != AscendC::TPosition::GM
                              ? call.scales
                              : core.state<ResultModes>().scales;
  ResultMove move = {
      .to = place_of(core, call.to.operand),
      .from = place_of(core, call.from.operand),
      .rows = shape.mSize,
      .columns = static_cast<std::uint32_t>(round_up(
          shape.nSize, is_nz ? std::min<std::uint64_t>(panel_columns, kResultColumns) : 1)),
      .source_row_stride = call.batch.row_stride * kResultRowBytes,
      .source_tile_stride = shape.srcStride * kResultRowBytes,
      .layout = call.layout,
      .panel_columns = panel_columns,
      .run_stride = static_cast<std::int64_t>(
          shape.dstStride * (is_nz && call.nz_stride_in_blocks ? kBlockBytes : size)),
      .quantizer = quantizer_of(core, call),
      .scale = shape.deqScalar,
      .scales = scales_each_column(shape.quantPre) ? place_of(core, scales) : Place{Space::gm, 0},
      .atomic = {}};
  if (move.from.space != Space::l0c) {
    core.fail(
        FindingKind::api_misuse,
        fmt::format("gives Fixpipe a source in {}; it must be in L0C", name_of(move.from.space)));
  }
  check_chip_has(core, call, move);
  check_limit(core, "nSize", shape.nSize, kMaxColumns);
  if (scales_each_column(shape.quantPre) && move.scales.space == Space::gm) {
    core.fail(FindingKind::api_misuse,
              "asks for a scale for each column, and gives no tensor of scales");
  }
  if (move.to.space == Space::gm) {
    move.atomic = core.state<Control>().atomic("Fixpipe");
  }
  require_aligned(core, "Fixpipe", move.from, kResultRowBytes);
  require_aligned(core, "Fixpipe", move.to);
  return move;
}

void issue_move(Core& core, const FixpipeCall& call, ResultMove move, std::uint32_t sub_block) {
  reach_across_pair(core, "Fixpipe", move.to, Space::l0c, sub_block);
  Operation operation("Fixpipe", Pipe::fixpipe);
  operation.reads(Space::l0c, move.source());
  if (move.scales.space != Space::gm) {
    operation.touch(move.scales.space, AccessMode::read,
                    Extent::contiguous(move.scales.address, move.columns * sizeof(std::uint64_t)),
                    true);
  }
  touch(operation, move.to, move.atomic.mode(), move.runs());
  touch(operation, move.to, move.atomic.mode(), move.last_panel());
  operation.bypasses_l2 = call.to.operand.uncached;
  core.issue(operation, move);
}

// Each vector core gets one half of the matrix, at the same address.
void issue_halves(Core& core, const FixpipeCall& call, ResultMove half) {
  const bool by_rows = call.split == 1;
  (by_rows ? half.rows : half.columns) /= 2;
  issue_move(core, call, half, 0);
  half.from.address += by_rows ? half.rows * half.source_row_stride
                               : half.columns / kResultColumns * half.source_tile_stride;
  issue_move(core, call, half, 1);
}

}  // namespace

void move_results(const FixpipeCall& call) {
  Core& core = Core::current();
  if (!core.has(Pipe::fixpipe) || call.shape.mSize == 0 || call.shape.nSize == 0) {
    return;
  }
  ResultMove move = plan(core, call);
  for (std::uint32_t matrix = 0; matrix < call.batch.count; ++matrix) {
    await_full_units(core, move.source(), call.shape.unitFlag);
    if (call.split != 0 && move.to.space == Space::ub) {
      issue_halves(core, call, move);
    } else {
      issue_move(core, call, move, call.sub_block);
    }
    move.from.address += call.batch.source_stride * kResultRowBytes;
    move.to.address += call.batch.target_stride * move.size();
  }
}

void move_results_as_set(const FixpipeCall& call) {
  const ResultModes& modes = Core::current().state<ResultModes>();
  FixpipeCall whole = call;
  whole.shape.deqScalar = modes.scale;
  if (call.layout == CO2Layout::ROW_MAJOR) {
    whole.batch = modes.batch;
  }
  move_results(whole);
}

void set_result_scale(std::uint64_t word) { Core::current().state<ResultModes>().scale = word; }

void set_result_scales(Operand scales, bool clears_unit_flags) {
  Core& core = Core::current();
  core.state<ResultModes>().scales = scales;
  if (clears_unit_flags) {
    clear_unit_flags(core);
  }
}

void set_result_batch(std::uint32_t count, std::uint32_t source_stride,
                      std::uint32_t target_stride) {
  Core& core = Core::current();
  const std::uint32_t rows_per_unit = arch_of(core) == abi::Arch::dav_3510 ? 1 : kFractalRows;
  core.state<ResultModes>().batch = {count, source_stride * rows_per_unit, target_stride};
}

}  // namespace shmsim::ascendc
