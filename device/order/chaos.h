// The choices of a hostile schedule. All are drawn from --seed, so a seed replays its run; without
// one there are no delays and no garbage.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

#include "device/base/units.h"
#include "device/order/part.h"

namespace shmsim {

class Chaos : public Part<Chaos> {
 public:
  explicit Chaos(std::optional<std::uint64_t> seed) : seed_(seed), state_(seed.value_or(0)) {}

  bool enabled() const { return seed_.has_value(); }

  // Gives each PE of a job choices of its own.
  void become(PeId pe) { state_ ^= (raw(pe) + std::uint64_t{1}) * 0xD1B54A32D192ED03; }

  std::uint64_t below(std::uint64_t bound) { return next() % bound; }

  // Mostly nothing, sometimes long enough for the others to get several steps ahead.
  Duration short_delay() { return delay(std::chrono::microseconds(20)); }
  // The same, on the scale of whole kernels.
  Duration long_delay() { return delay(std::chrono::microseconds(500)); }

  void scramble(std::span<std::byte> bytes) {
    for (std::size_t at = 0; enabled() && at < bytes.size(); at += sizeof(std::uint64_t)) {
      const std::uint64_t garbage = next();
      std::memcpy(&bytes[at], &garbage, std::min(sizeof(garbage), bytes.size() - at));
    }
  }

 private:
  // SplitMix64. The standard distributions differ between libraries, and a seed must not.
  std::uint64_t next() {
    std::uint64_t value = state_ += 0x9E3779B97F4A7C15;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
  }
  Duration delay(Duration longest) {
    return Duration(enabled() && below(3) == 0 ? below(longest.count()) : 0);
  }

  std::optional<std::uint64_t> seed_;
  std::uint64_t state_;
};

}  // namespace shmsim
