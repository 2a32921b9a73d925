// How fast something works through bytes, repeats or multiply-adds.
#pragma once

#include <cmath>
#include <cstdint>

#include "device/base/units.h"

namespace shmsim {

// Fixed point, so that a cost is one multiplication and the same on every host.
class Rate {
 public:
  Rate() = default;
  static Rate per(Duration period, double units) {
    return Rate(static_cast<double>(period.count()) / units * kOne);
  }

  Rate scaled(double factor) const { return Rate(static_cast<double>(unit_time_) / factor); }

  Duration time_for(std::uint64_t units) const {
    const auto product = static_cast<__uint128_t>(units) * unit_time_ + kOne / 2;
    return Duration(static_cast<std::int64_t>(product >> kFractionBits));
  }

 private:
  static constexpr unsigned kFractionBits = 24;
  static constexpr std::uint64_t kOne = std::uint64_t{1} << kFractionBits;

  explicit Rate(double unit_time)
      : unit_time_(static_cast<std::uint64_t>(std::llround(unit_time))) {}

  std::uint64_t unit_time_ = 0;
};

}  // namespace shmsim
