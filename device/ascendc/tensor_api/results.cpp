// The copies out of L0C. The types and the kind of scale choose the Fixpipe's mode.
#include "device/ascendc/cube/fractal.h"
#include "device/ascendc/tensor_api/view.h"

namespace shmsim::tensor_api {
namespace {

using namespace ascendc;
using Scaling = ResultOptions::Scaling;

// The header has refused the pairs of types that have none.
QuantMode_t mode_with_one_scale(ElementType to, bool from_integers, bool hybrid_rounding) {
  switch (to) {
    case ElementType::float16:
      return from_integers ? DEQF16 : QF322F16_PRE;
    case ElementType::bfloat16:
      return from_integers ? QS322BF16_PRE : QF322BF16_PRE;
    case ElementType::float32:
      return QF322F32_PRE;
    case ElementType::float8_e4m3:
      return QF322FP8_PRE;
    case ElementType::hifloat8:
      return hybrid_rounding ? QF322HIF8_PRE_HYBRID : QF322HIF8_PRE;
    default:
      return from_integers ? REQ8 : QF322B8_PRE;
  }
}

QuantMode_t mode_of(ElementType to, ElementType from, const ResultOptions& options) {
  if (options.scaling == Scaling::none) {
    return to == from ? NoQuant : to == ElementType::float16 ? F322F16 : F322BF16;
  }
  const QuantMode_t mode = mode_with_one_scale(to, !is_floating(from), options.hybrid_rounding);
  return options.scaling == Scaling::one ? mode : static_cast<QuantMode_t>(mode + 1);
}

// Both have even rows, and as many of them.
void move_matrix(Core& core, const View& to, const View& from, const ResultOptions& options) {
  using AscendC::CO2Layout;
  const bool splits_channels = options.channel_split && to.type == ElementType::float32;
  if (to.format == Format::nz) {
    require_c0(core, to, bits_of(to.type) == 8 ? 32 : splits_channels ? 8 : kResultColumns);
  }
  const Axis& runs = to.format == Format::nd ? to.rows : to.columns;
  move_results({.to = {to.start, to.type},
                .from = {from.start, from.type},
                .layout = to.format == Format::nd   ? CO2Layout::ROW_MAJOR
                          : to.format == Format::dn ? CO2Layout::COLUMN_MAJOR
                                                    : CO2Layout::NZ,
                .shape = {.nSize = field<std::uint16_t>(
                              core, "number of columns",
                              std::min(size_of(to.columns), size_of(from.columns))),
                          .mSize = field<std::uint16_t>(core, "number of rows", size_of(to.rows)),
                          .srcStride = static_cast<std::uint16_t>(from.columns.outer_stride /
                                                                  kResultColumns),
                          .dstStride = field<std::uint32_t>(core, "stride", runs.outer_stride),
                          .reluEn = options.relu,
                          .quantPre = mode_of(to.type, from.type, options),
                          .deqScalar = options.scale,
                          .unitFlag = options.unit_flag,
                          .isChannelSplit = splits_channels},
                .scales = options.scales.start,
                .split = options.split,
                .sub_block = options.sub_block});
}

}  // namespace

void move_result_view(const View& to, const View& from, const ResultOptions& options) {
  Core& core = Core::current();
  if (is_empty(to) || is_empty(from) || !core.has(Pipe::fixpipe)) {
    return;
  }
  require_c0(core, from, kResultColumns);
  const std::int64_t rows = std::min(size_of(to.rows), size_of(from.rows));
  for (std::int64_t index = 0; index < std::min(to.matrices, from.matrices); ++index) {
    ResultOptions own = options;
    own.scales = matrix_at(options.scales, index);
    for_even_rows(matrix_at(to, index), matrix_at(from, index), rows,
                  [&](const View& part, const View& read) { move_matrix(core, part, read, own); });
  }
}

}  // namespace shmsim::tensor_api
