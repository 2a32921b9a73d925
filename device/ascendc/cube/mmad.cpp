// Mmad. Every element type becomes a float, which holds it exactly, and one routine multiplies.
// A card adds the products of a fractal in an order of its own, so the last bits of a float sum
// can differ from a card's. Integer sums are exact.
#include "shmsim/ascendc/cube/mmad.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>

#include "device/ascendc/core/control.h"
#include "device/ascendc/cube/fractal.h"
#include "device/ascendc/cube/multiply.h"
#include "device/ascendc/cube/unit_flags.h"
#include "device/ascendc/numbers/convert.h"
#include "device/core/origins.h"
#include "device/os/leftovers.h"
#include "device/workers/workers.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint64_t kResultTileBytes = kFractalRows * kResultRowBytes;
constexpr std::uint32_t kMaxSize = 4095;
constexpr std::uint32_t kExactDepth = 256;  // A sum of this many products of bytes fits a float.
constexpr std::uint32_t kPanelsAtOnce = 4;  // Of B. They share lines of the host's caches in GM.
constexpr std::uint32_t kSelfOrderingTiles = 10;
// A fractal of scales is 16 rows of 2, and each scale serves 32 elements.
constexpr std::uint32_t kElementsPerScale = 32;
constexpr std::uint32_t kScaleFractalDepth = 2 * kElementsPerScale;

enum class Start : std::uint8_t { zero, result, bias };

// A or the transpose of B: lines of `depth` elements.
struct Factor {
  Place place;
  ElementType type;
  Fractals layout;
  std::uint32_t depth;
  std::uint32_t lines_per_tile = kFractalRows;  // 1 for a plain row.
  Place scales = {Space::gm, 0};                // In GM where there are none.
  Origin origin = {};                           // Of the first fractal, if all are read from GM.

  std::uint32_t width() const { return fractal_columns(bits_of(type)); }
  std::size_t stride() const { return std::size_t{layout.columns} * width(); }
  std::size_t floats_per_tile() const { return round_up(stride(), kSquareSide) * kFractalRows; }
  bool is_made_of_squares() const { return bits_of(type) == 16 && lines_per_tile == kFractalRows; }
  std::uint64_t scale_bytes_per_tile() const {
    return ceil_div(depth, kScaleFractalDepth) * kBlockBytes;
  }
  Extent extent() const {
    return lines_per_tile == 1 ? Extent::contiguous(place.address, layout.columns * kBlockBytes)
                               : layout.extent(place.address);
  }

  // For a factor that is made of squares.
  Origin square(const Port& port, std::uint32_t tile, std::uint32_t column) const {
    return origin ? origin.neighbour(tile, column)
                  : Origin{bytes_at(port, place + layout.offset(tile, column)), kBlockBytes};
  }

  // It is read from GM only if it is one block of a matrix there.
  Forwarded::Detour forward(const Origins& origins) {
    const Origin first = origins.find(place.space, place.address);
    bool is_block = first && is_made_of_squares();
    for (std::uint32_t tile = 0; is_block && tile < layout.rows; ++tile) {
      for (std::uint32_t column = 0; column < layout.columns; ++column) {
        is_block &= origins.find(place.space, place.address + layout.offset(tile, column)) ==
                    first.neighbour(tile, column);
      }
    }
    if (!is_block) {
      return {};
    }
    origin = first;
    return {place.space, first.extent(layout.rows, layout.columns)};
  }
};

float to_float(ElementType type, std::uint8_t bits) {
  static const auto kTables = [] {
    std::array<std::array<float, 256>, raw(ElementType::hifloat8) + 1> tables{};
    for (std::size_t index = 0; index < tables.size(); ++index) {
      const auto listed = static_cast<ElementType>(index);
      for (std::size_t value = 0; bits_of(listed) <= 8 && value < 1U << bits_of(listed); ++value) {
        tables[index][value] = static_cast<float>(value_of(listed, value));
      }
    }
    return tables;
  }();
  return kTables[raw(type)][bits];
}

void decode(ElementType type, float* into, const std::byte* from, std::uint64_t count) {
  const std::uint32_t bits = bits_of(type);
  if (bits > 8) {
    convert({ElementType::float32, type}, into, from, count);
    return;
  }
  for (std::uint64_t index = 0; index < count; ++index) {
    const auto byte = static_cast<std::uint8_t>(from[index * bits / 8]);
    into[index] = to_float(type, bits == 8 ? byte : byte >> index % 2 * 4 & 15);
  }
}

// Some squares that lie side by side in a factor, or for B in its transpose. `square(index)` gives
// each, and their floats start `stride` apart.
template <typename Square>
void decode_run(const Factor& factor, float* into, std::size_t stride, std::uint32_t count,
                Square square) {
  if (const Origin first = square(0); factor.origin && !first.is_turned) {
    return widen_squares(into, stride, {factor.type, first.first_row, first.row_stride, count});
  }
  alignas(kBlockBytes) std::array<std::byte, kFractalBytes> bytes;
  for (std::uint32_t index = 0; index < count; ++index, into += stride) {
    const Origin one = square(index);
    if (one.is_turned) {
      one.copy_to(bytes.data());
    }
    widen_squares(into, stride,
                  {factor.type, one.is_turned ? bytes.data() : one.first_row, kBlockBytes, 1});
  }
}

void saturate(std::span<float> sums) {
  for (float& sum : sums) {
    sum = std::isnan(sum) ? 0 : std::clamp(sum, -FLT_MAX, FLT_MAX);
  }
}

// Aligned, so that no vector of it lies across two of the host's cache lines.
struct alignas(64) Line {
  float values[kSquareSide];
};

float* room_for(std::size_t floats, std::vector<Line>& lines) {
  lines.resize(std::max(lines.size(), floats / kSquareSide));
  return reinterpret_cast<float*>(lines.data());
}

struct Multiplication {
  Place c;
  Factor a;
  Factor b;
  std::uint32_t m;
  bool is_integer;
  Start start;
  Place bias;
  std::uint32_t dropped_bits = 0;  // HF32 rounds these off each float.
  bool ties_toward_zero = false;
  bool saturates = false;
  std::shared_ptr<std::vector<std::byte>> sparse_indices = {};

  std::uint64_t panel_bytes() const { return a.layout.rows * kResultTileBytes; }
  Extent result() const { return Extent::contiguous(c.address, b.layout.rows * panel_bytes()); }

  float round_to_hf32(float value) const {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t tie = ties_toward_zero ? 0 : bits >> dropped_bits & 1;
    const std::uint32_t rounded = bits + (1U << (dropped_bits - 1)) - 1 + tie;
    return value == value ? std::bit_cast<float>(rounded >> dropped_bits << dropped_bits) : value;
  }

  // Calls `put(line, step, values)` for each run of `width()` values in one row of fractals.
  template <typename Put>
  void decode_tile(Port& port, const Factor& factor, std::uint32_t tile, Put put) const {
    std::array<float, kFractalRows * fractal_columns(4)> values;
    const std::uint32_t width = factor.width();
    const std::uint32_t count = factor.lines_per_tile * width;
    for (std::uint32_t column = 0; column < factor.layout.columns; ++column) {
      const std::uint64_t offset =
          factor.lines_per_tile == 1 ? column * kBlockBytes : factor.layout.offset(tile, column);
      decode(factor.type, values.data(), bytes_at(port, factor.place + offset), count);
      for (std::uint32_t index = 0; dropped_bits != 0 && index < count; ++index) {
        values[index] = round_to_hf32(values[index]);
      }
      if (factor.scales.space != Space::gm) {
        scale(values.data(), bytes_at(port, factor.scales + tile * factor.scale_bytes_per_tile()),
              factor, column * width);
      }
      for (std::uint32_t line = 0; line < factor.lines_per_tile; ++line) {
        put(line, column * width, &values[line * width]);
      }
    }
  }

  static void scale(float* values, const std::byte* scales, const Factor& factor,
                    std::uint32_t first) {
    for (std::uint32_t line = 0; line < factor.lines_per_tile; ++line) {
      for (std::uint32_t step = first; step < first + factor.width(); step += kElementsPerScale) {
        const std::byte bits = scales[step / kScaleFractalDepth * kBlockBytes + 2 * line +
                                      step / kElementsPerScale % 2];
        const float by = to_float(ElementType::float8_e8m0, raw(bits));
        std::for_each_n(std::exchange(values, values + kElementsPerScale), kElementsPerScale,
                        [by](float& value) { value *= by; });
      }
    }
  }

  // Each pair of a sparse B stands for four steps of depth, and its indices say for which two.
  void spread_sparse(float* panel, std::uint32_t tile, std::uint32_t line, std::uint32_t first,
                     const float* values) const {
    const std::uint64_t start =
        b.place.address + b.layout.offset(tile, first / b.width()) + line * kBlockBytes;
    for (std::uint32_t at = 0; at < b.width(); ++at) {
      const std::uint32_t index = raw((*sparse_indices)[(start + at) / 4]) >> at % 4 * 2 & 3;
      const std::uint32_t step = (first + at) / 2 * 4 + std::min(index + at % 2, 3U);
      panel[step * kResultColumns + line] += values[at];
    }
  }

  // Lines past the matrix become zeros, as leftovers may be slow to multiply.
  void decode_squares(Port& port, float* squares, std::uint32_t tile) const {
    const auto place_of = [&](std::size_t line, std::size_t step) {
      return squares + step / kSquareSide * kSquareFloats + line * kSquareSide + step % kSquareSide;
    };
    constexpr std::uint32_t kNarrowest = fractal_columns(32);
    if (a.is_made_of_squares()) {
      decode_run(a, squares, kSquareFloats, a.layout.columns,
                 [&](std::uint32_t column) { return a.square(port, tile, column); });
    } else {
      const std::uint32_t width = a.width();
      decode_tile(port, a, tile, [&](std::uint32_t line, std::uint32_t first, const float* values) {
        for (std::uint32_t at = 0; at < width; at += kNarrowest) {
          std::copy_n(values + at, kNarrowest, place_of(line, first + at));
        }
      });
    }
    for (std::size_t line = m - tile * kFractalRows; line < kFractalRows; ++line) {
      for (std::size_t step = 0; step < a.depth; step += kSquareSide) {
        std::fill_n(place_of(line, step), kSquareSide, 0.0F);
      }
    }
  }

  // In floats. A sparse B is twice as deep, and the extra line keeps panels apart in the caches.
  std::size_t panel_stride() const {
    return (sparse_indices ? 2 : 1) * b.floats_per_tile() + kSquareSide;
  }

  void decode_panels(Port& port, float* panels, std::uint32_t first, std::uint32_t count) const {
    if (!b.is_made_of_squares()) {
      for (std::uint32_t index = 0; index < count; ++index) {
        decode_panel(port, panels + index * panel_stride(), first + index);
      }
      return;
    }
    for (std::uint32_t column = 0; column < b.layout.columns; ++column) {
      decode_run(
          b, panels + column * kSquareFloats, panel_stride(), count,
          [&](std::uint32_t index) { return b.square(port, first + index, column).turned(); });
    }
  }

  void decode_panel(Port& port, float* panel, std::uint32_t tile) const {
    if (sparse_indices) {
      std::fill_n(panel, 2 * b.stride() * kResultColumns, 0.0F);
    }
    const std::uint32_t width = b.width();
    decode_tile(port, b, tile, [&](std::uint32_t line, std::uint32_t first, const float* values) {
      if (sparse_indices) {
        return spread_sparse(panel, tile, line, first, values);
      }
      for (std::size_t at = 0; at < width; ++at) {
        panel[(first + at) * kResultColumns + line] = values[at];
      }
    });
  }

  void start_panel(Port& port, std::byte* sums, std::uint32_t tile) const {
    if (start == Start::zero) {
      std::memset(sums, 0, panel_bytes());
    }
    for (std::uint64_t at = 0; start == Start::bias && at < panel_bytes(); at += kResultRowBytes) {
      read_bytes(port, sums + at, bias + tile * kResultRowBytes, kResultRowBytes);
    }
  }

  void add_integers(std::byte* sums, const float* left, const float* panel) const {
    thread_local std::vector<float> part;
    for (std::size_t first = 0; first < a.depth; first += kExactDepth) {
      part.assign(a.layout.rows * kSquareFloats, 0);
      multiply_panel(part.data(), left + first * kFractalRows, a.floats_per_tile(),
                     panel + first * kResultColumns, a.layout.rows,
                     std::min<std::size_t>(kExactDepth, a.depth - first));
      auto* whole = reinterpret_cast<std::int32_t*>(sums);
      for (std::size_t at = 0; at < part.size(); ++at) {
        whole[at] = std::clamp<std::int64_t>(whole[at] + static_cast<std::int64_t>(part[at]),
                                             INT32_MIN, INT32_MAX);
      }
    }
  }

  Forwarded forward(const Origins& origins) {
    return {.detours = {a.forward(origins), b.forward(origins)}};
  }

  void operator()(Port& port) const {
    thread_local std::vector<Line> left_lines;
    float* left = room_for(a.layout.rows * a.floats_per_tile(), left_lines);
    for (std::uint32_t tile = 0; tile < a.layout.rows; ++tile) {
      decode_squares(port, left + tile * a.floats_per_tile(), tile);
    }
    the<Workers>().share(b.layout.rows, 2, [&](std::uint32_t first, std::uint32_t end) {
      multiply_panels(port, left, first, end);
    });
  }

  void multiply_panels(Port& port, const float* left, std::uint32_t first,
                       std::uint32_t end) const {
    thread_local std::vector<Line> panel_lines;
    float* panels = room_for(kPanelsAtOnce * panel_stride(), panel_lines);
    for (std::uint32_t tile = first; tile < end; ++tile) {
      std::byte* sums = bytes_at(port, c + tile * panel_bytes());
      const float* panel = panels + (tile - first) % kPanelsAtOnce * panel_stride();
      if (panel == panels) {
        decode_panels(port, panels, tile, std::min(kPanelsAtOnce, end - tile));
      }
      start_panel(port, sums, tile);
      if (is_integer) {
        add_integers(sums, left, panel);
      } else {
        multiply_panel(reinterpret_cast<float*>(sums), left, a.floats_per_tile(), panel,
                       a.layout.rows, a.depth);
      }
      if (saturates) {
        saturate({reinterpret_cast<float*>(sums), m * kResultColumns});
      }
      // The rest of the last fractal holds no results.
      fill_with_leftovers(std::span(sums, panel_bytes()).subspan(m * kResultRowBytes));
    }
  }
};

void check_operands(Core& core, const MmadCall& call) {
  const auto require = [&](const Matrix& matrix, const char* role, Space space,
                           std::uint64_t unit) {
    const Place place = place_of(core, matrix.operand);
    if (place.space != space) {
      core.fail(FindingKind::api_misuse, fmt::format("gives Mmad {} in {}; it must be in {}", role,
                                                     name_of(place.space), name_of(space)));
    }
    require_aligned(core, "Mmad", place, unit);
  };
  require(call.c, "a result", Space::l0c, kResultTileBytes);
  require(call.a, "a left matrix", Space::l0a, kFractalBytes);
  require(call.b, "a right matrix", Space::l0b, kFractalBytes);
  check_limit(core, "matrix size", std::max({call.params.m, call.params.n, call.params.k}),
              kMaxSize);
  if (call.c.type == ElementType::float16) {
    core.fail(FindingKind::unsupported,
              "has Mmad sum in half, which shmsim does not simulate; sum in float");
  }
  if (call.form == MmadForm::scaled && call.params.k % kScaleFractalDepth != 0) {
    core.report(FindingKind::api_misuse, Gravity::fault, [&] {
      return fmt::format("gives a scaled Mmad a k of {}, which is not a multiple of {}",
                         call.params.k, kScaleFractalDepth);
    });
  }
}

Factor factor_of(Core& core, const Matrix& matrix, std::uint32_t lines, std::uint32_t depth) {
  const bool is_hifloat8 = matrix.type == ElementType::float8_e4m3 &&
                           core.state<Control>().test(ControlBit::fp8_is_hifloat8);
  const std::uint32_t width = fractal_columns(bits_of(matrix.type));
  return {place_of(core, matrix.operand), is_hifloat8 ? ElementType::hifloat8 : matrix.type,
          Fractals::nz(ceil_div(lines, kFractalRows), ceil_div(depth, width)), depth};
}

Multiplication plan(Core& core, const MmadCall& call) {
  const AscendC::MmadParams& params = call.params;
  const bool sparse = call.form == MmadForm::sparse;
  const bool is_3510 = arch_of(core) == abi::Arch::dav_3510;
  Multiplication work = {
      .c = place_of(core, call.c.operand),
      .a = factor_of(core, call.a, params.m, params.k),
      .b = factor_of(core, call.b, params.n, sparse ? ceil_div(params.k, 2) : params.k),
      .m = params.m,
      .is_integer = !is_floating(call.c.type),
      .start = params.cmatrixInitVal && !params.isBias ? Start::zero
               : params.cmatrixSource                  ? Start::bias
                                                       : Start::result,
      .bias = {Space::bias, call.bias_address}};
  const bool is_float = call.a.type == ElementType::float32;
  if (!is_3510) {
    work.a.layout = Fractals::zz(work.a.layout.rows, work.a.layout.columns);
    work.a.layout.row_stride =
        round_up(work.a.layout.columns, is_float && params.kDirectionAlign ? 2 : 1);
  }
  if (params.m == 1 && !sparse && !(is_3510 && params.disableGemv)) {
    work.a.lines_per_tile = 1;
  }
  if (call.form == MmadForm::scaled) {
    work.a.scales = {Space::l0a_scale, work.a.place.address / kBytesPerScaleByte};
    work.b.scales = {Space::l0b_scale, work.b.place.address / kBytesPerScaleByte};
  }
  work.saturates = !work.is_integer && floats_saturate(core);
  if (sparse) {
    work.sparse_indices = sparse_indices(core);
  }
  if (is_float && core.state<Control>().test(ControlBit::hf32)) {
    work.dropped_bits = is_3510 ? 13 : 12;
    work.ties_toward_zero = core.state<Control>().test(ControlBit::hf32_ties_toward_zero);
  }
  return work;
}

Work cost_of(const Multiplication& work) {
  const std::uint32_t bits = work.dropped_bits != 0 ? 16 : bits_of(work.a.type);
  const std::uint64_t products = std::uint64_t{work.a.layout.rows} * kFractalRows *
                                 work.b.layout.rows * kResultColumns * work.b.stride();
  return {bits <= 8    ? WorkKind::cube_8bit
          : bits == 16 ? WorkKind::cube_16bit
                       : WorkKind::cube_32bit,
          bits == 4 ? products / 2 : products};
}

}  // namespace

void multiply_matrices(const MmadCall& call) {
  Core& core = Core::current();
  if (!core.has(Pipe::cube) || call.params.m == 0 || call.params.n == 0 || call.params.k == 0) {
    return;
  }
  check_operands(core, call);
  const Multiplication work = plan(core, call);
  Operation operation("Mmad", Pipe::cube, cost_of(work));
  for (const Factor* factor : {&work.a, &work.b}) {
    operation.reads(factor->place.space, factor->extent());
    if (factor->scales.space != Space::gm) {
      operation.reads(factor->scales.space,
                      Extent::contiguous(factor->scales.address,
                                         factor->layout.rows * factor->scale_bytes_per_tile()));
    }
  }
  if (work.start == Start::bias) {
    operation.touch(Space::bias, AccessMode::read,
                    Extent::contiguous(work.bias.address, work.b.layout.rows * kResultRowBytes),
                    true);
  }
  operation.touch(Space::l0c, work.start == Start::result ? AccessMode::update : AccessMode::write,
                  work.result());
  await_empty_units(core, work.result(), call.params.unitFlag);
  core.issue(operation, work);
  // A large Mmad has written each tile before the next one comes to it.
  if (work.a.layout.rows * work.b.layout.rows >= kSelfOrderingTiles) {
    core.barrier(Pipe::cube);
  }
}

}  // namespace shmsim::ascendc
