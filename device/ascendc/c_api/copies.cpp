// The copies of the C API whose parameters are not those of a C++ call.
#include <fmt/core.h>

#include <algorithm>

#include "device/ascendc/c_api/settings.h"
#include "device/ascendc/copy/tensor_copy.h"
#include "device/ascendc/core/modes.h"
#include "device/os/leftovers.h"

namespace shmsim::ascendc::c_api {
namespace {

constexpr std::uint32_t kMaxRows = 4095;
constexpr std::uint32_t kMaxRowBytes = (1U << 21) - 1;

const LoopModeParams& loops_on(Core& core, Route route, const char* call) {
  return route == Route::gm_to_l1   ? core.state<Settings>().loops_into_l1
         : route == Route::gm_to_ub ? core.state<LoopsIn>().for_call(call)
                                    : core.state<LoopsOut>().for_call(call);
}

LoopModeParams& loops_to_set(Core& core, Route route) {
  return route == Route::gm_to_l1   ? core.state<Settings>().loops_into_l1
         : route == Route::gm_to_ub ? core.state<LoopsIn>().to_set()
                                    : core.state<LoopsOut>().to_set();
}

// Rows that lie end to end are padded as one.
Padding padding_of(Core& core, const Rows& rows, Route route) {
  const std::uint32_t left = rows.left * rows.element_bytes;
  const std::uint32_t right = rows.right * rows.element_bytes;
  check_limit(core, "padding in bytes", std::max(left, right), kBlockBytes);
  const bool joined = rows.count > 1 && rows.target_stride == rows.bytes &&
                      rows.bytes % kBlockBytes != 0 && left + right == 0;
  const std::uint64_t bytes = std::uint64_t{rows.bytes} * (joined ? rows.count : 1);
  const std::optional<std::uint64_t> value = route == Route::gm_to_l1
                                                 ? core.state<Settings>()[Setting::l1_pad_value]
                                                 : core.state<PadValue>().bits;
  const bool undefined = rows.pads_with_constant && !value;
  return {.left = left,
          .right = static_cast<std::uint32_t>(round_up(left + bytes + right, kBlockBytes) - left -
                                              bytes),
          .element_bytes = undefined ? std::uint8_t{sizeof kLeftovers} : rows.element_bytes,
          .repeats_first = !rows.pads_with_constant,
          .value = value.value_or(kLeftovers),
          .joined = joined,
          .undefined = undefined};
}

}  // namespace

void set_loop_sizes(Route route, std::uint32_t inner, std::uint32_t outer) {
  LoopModeParams& loops = loops_to_set(Core::current(), route);
  loops.loop1Size = inner;
  loops.loop2Size = outer;
}

void set_loop_strides(Route route, std::uint32_t loop, std::uint64_t source, std::uint64_t target) {
  LoopModeParams& loops = loops_to_set(Core::current(), route);
  (loop == 1 ? loops.loop1SrcStride : loops.loop2SrcStride) = source;
  (loop == 1 ? loops.loop1DstStride : loops.loop2DstStride) = target;
}

void copy_rows(const Rows& rows) {
  Core& core = Core::current();
  RowCopy copy = copy_between(core, rows.name, chip_table::DataCopyPad, rows.to, rows.from);
  const Space to = copy.to.place.space;
  const Route route = to == Space::gm   ? Route::ub_to_gm
                      : to == Space::ub ? Route::gm_to_ub
                                        : Route::gm_to_l1;
  check_limit(core, "n_burst", rows.count, to == Space::l1 ? kMaxRowBytes : kMaxRows);
  check_limit(core, "len_burst", rows.bytes, kMaxRowBytes);
  const std::uint64_t stride = to == Space::gm ? rows.source_stride : rows.target_stride;
  if (rows.count > 1 && stride != rows.bytes && stride % kBlockBytes != 0) {
    core.fail(FindingKind::misaligned,
              fmt::format("gives {} a stride of {} bytes in the core's buffer; it must be the {} "
                          "bytes of a burst, or a multiple of {}",
                          rows.name, stride, rows.bytes, kBlockBytes));
  }
  const LoopModeParams& loops = loops_on(core, route, copy.name);
  copy.rows = rows.count;
  copy.row_bytes = rows.bytes;
  copy.planes = loops.loop1Size;
  copy.from.row_stride = static_cast<std::int64_t>(rows.source_stride);
  copy.to.row_stride = static_cast<std::int64_t>(rows.target_stride);
  copy.from.plane_stride = static_cast<std::int64_t>(loops.loop1SrcStride);
  copy.to.plane_stride = static_cast<std::int64_t>(loops.loop1DstStride);
  if (to != Space::gm) {
    copy.padding = padding_of(core, rows, route);
  }
  for (std::uint32_t turn = 0; turn < loops.loop2Size; ++turn) {
    issue_copy(core, copy);
    copy.from.place.address += loops.loop2SrcStride;
    copy.to.place.address += loops.loop2DstStride;
  }
}

void set_axis_strides(std::uint32_t axis, std::uint64_t source, std::uint32_t target) {
  Core::current().state<Settings>().axes.at(axis) = {source, target};
}

void copy_by_set_axes(Operand to, Operand from, const Dma& copy) {
  Settings& settings = Core::current().state<Settings>();
  Dma whole = copy;
  whole.pad_value = settings[Setting::axes_pad_value];
  for (std::size_t index = 0; index < settings.axes.size(); ++index) {
    DmaAxis& axis = whole.axes[index];
    axis.source_stride = settings.axes[index].source_stride;
    axis.target_stride = settings.axes[index].target_stride;
    if (index != 0) {
      const std::uint64_t counts = settings[Setting::axes_padding] >> 16 * (index - 1);
      axis.left = counts & 0xFF;
      axis.right = counts >> 8 & 0xFF;
    }
  }
  copy_by_axes(to, from, whole);
}

void set_result_matrices(std::uint32_t count, std::uint32_t source_stride,
                         std::uint32_t target_stride) {
  set_result_batch(count, source_stride, target_stride);
  Core::current().state<Settings>().results = {count, source_stride, target_stride};
}

ElementType type_written_by(std::uint64_t mode, ElementType source) {
  switch (mode) {
    case F322F16:
    case DEQF16:
    case VDEQF16:
    case QF322F16_PRE:
    case VQF322F16_PRE:
      return ElementType::float16;
    case F322BF16:
    case QS322BF16_PRE:
    case VQS322BF16_PRE:
    case QF322BF16_PRE:
    case VQF322BF16_PRE:
      return ElementType::bfloat16;
    case QF322B8_PRE:
    case VQF322B8_PRE:
    case REQ8:
    case VREQ8:
      return ElementType::int8;
    case QF322FP8_PRE:
    case VQF322FP8_PRE:
      return ElementType::float8_e4m3;
    case QF322HIF8_PRE:
    case VQF322HIF8_PRE:
    case QF322HIF8_PRE_HYBRID:
    case VQF322HIF8_PRE_HYBRID:
      return ElementType::hifloat8;
    default:
      return source;
  }
}

void move_results_by(const char* name, const FixpipeCall& call, std::uint64_t mode,
                     std::uint32_t relu) {
  if (mode > VQF322F32_PRE) {
    refuse_argument(name, fmt::format("the quant_pre {}", mode).c_str());
  }
  if (relu > 1) {
    refuse_argument(name, "a leaky ReLU");
  }
  FixpipeCall whole = call;
  whole.shape.quantPre = static_cast<QuantMode_t>(mode);
  whole.shape.reluEn = relu != 0;
  if (call.layout == AscendC::CO2Layout::COLUMN_MAJOR) {
    Settings& settings = Core::current().state<Settings>();
    whole.batch = settings.results;
    whole.batch.row_stride = static_cast<std::uint32_t>(settings[Setting::result_row_stride]);
  }
  move_results_as_set(whole);
}

}  // namespace shmsim::ascendc::c_api
