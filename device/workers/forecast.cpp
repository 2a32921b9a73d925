#include "device/workers/forecast.h"

#include <utility>

namespace shmsim {
namespace {

thread_local Forecast* t_forecast = nullptr;

}  // namespace

Forecast::Forecast(std::span<const Extent> extents)
    : outer_(std::exchange(t_forecast, this)), extents_(extents) {}

Forecast::~Forecast() { t_forecast = outer_; }

Forecast* Forecast::of_this_thread() { return t_forecast; }

}  // namespace shmsim
