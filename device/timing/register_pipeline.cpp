#include "device/timing/register_pipeline.h"

#include <algorithm>

#include "device/timing/ub_banks.h"

namespace shmsim {
namespace {

// Twice the registers of the unit. A value that is older than all of them has long been ready.
constexpr std::size_t kMostValues = 64;

}  // namespace

RegisterPipeline::RegisterPipeline(const Chip& chip)
    : figures_(chip.figures->registers),
      half_cycle_(chip.cycle / 2),
      word_pass_(chip.figures->compute.word_pass),
      division_instructions_(chip.figures->threads.division_instructions) {}

void RegisterPipeline::start() {
  values_.clear();
  retires_.clear();
  oldest_ = 0;
  has_looped_ = false;
  entered_ = units_free_ = ports_free_ = stored_ = retired_ = {};
}

// The figure for the start of a function covers that of its first loop.
void RegisterPipeline::start_loop() {
  if (std::exchange(has_looped_, true)) {
    entered_ += figures_.loop_start;
  }
}

void RegisterPipeline::compute(WorkKind kind, Registers results, Registers operands) {
  const Path& path = figures_.unit_for(kind);
  run(units_free_, path.rate.time_for(1), path.latency, results, operands);
}

void RegisterPipeline::make_mask(const void* result) {
  Duration helper_free{};
  run(helper_free, {}, {}, {result}, {});
}

void RegisterPipeline::divide_integers(const void* result, Registers operands) {
  compute(WorkKind::vector_slow, {result}, operands);
  for (std::uint32_t done = 1; done < division_instructions_; ++done) {
    compute(WorkKind::vector_simple, {result}, {result});
  }
}

void RegisterPipeline::load(std::uint32_t passes, Registers results, Registers operands) {
  run(ports_free_, half_cycle_ * kHalfCyclesToRead * passes, figures_.ub_latency, results,
      operands);
}

void RegisterPipeline::store(std::uint32_t passes, Registers operands) {
  stored_ = std::max(stored_, run(ports_free_, half_cycle_ * kHalfCyclesToWrite * passes,
                                  figures_.ub_latency, {}, operands));
}

void RegisterPipeline::gather(std::uint32_t passes, Registers results, Registers operands) {
  run(ports_free_, word_pass_ * passes, figures_.ub_latency, results, operands);
}

void RegisterPipeline::scatter(std::uint32_t passes, Registers operands) {
  stored_ =
      std::max(stored_, run(ports_free_, word_pass_ * passes, figures_.ub_latency, {}, operands));
}

RegisterPipeline::Value* RegisterPipeline::find(const void* variable) {
  const auto found =
      std::ranges::find(values_.rbegin(), values_.rend(), variable, &Value::variable);
  return found != values_.rend() ? &*found : nullptr;
}

// An instruction that waits for an operand lets later ones use the unit, so the unit's time is
// booked as the instruction enters the window.
Duration RegisterPipeline::run(Duration& unit_free, Duration busy, Duration latency,
                               Registers results, Registers operands) {
  const bool is_full = retires_.size() == figures_.window;
  entered_ = std::max(entered_, is_full ? retires_[oldest_] : Duration{});
  Duration start = std::max(unit_free, entered_);
  unit_free = start + busy;
  for (const void* operand : operands) {
    if (const Value* value = operand != nullptr ? find(operand) : nullptr) {
      start = std::max(start, value->ready);
    }
  }
  const Duration done = start + busy + latency;
  for (const void* result : results) {
    if (Value* value = find(result)) {
      value->ready = done;
    } else if (result != nullptr) {
      if (values_.size() == kMostValues) {
        values_.erase(values_.begin());
      }
      values_.push_back({result, done});
    }
  }
  retired_ = std::max(retired_, done);
  if (is_full) {
    retires_[oldest_] = retired_;
    oldest_ = oldest_ + 1 == retires_.size() ? 0 : oldest_ + 1;
  } else {
    retires_.push_back(retired_);
  }
  return done;
}

}  // namespace shmsim
