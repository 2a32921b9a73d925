#include "device/order/chaos.h"

#include <algorithm>
#include <cstring>

namespace shmsim {

// SplitMix64. The standard distributions differ between libraries, and a seed must not.
std::uint64_t Chaos::next() {
  std::uint64_t value = state_ += 0x9E3779B97F4A7C15;
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

Duration Chaos::delay(Duration longest) {
  if (!enabled() || below(3) != 0) {
    return {};
  }
  return Duration(static_cast<std::int64_t>(below(static_cast<std::uint64_t>(longest.count()))));
}

void Chaos::scramble(std::span<std::byte> bytes) {
  for (std::size_t at = 0; enabled() && at < bytes.size(); at += sizeof(std::uint64_t)) {
    const std::uint64_t garbage = next();
    std::memcpy(&bytes[at], &garbage, std::min(sizeof(garbage), bytes.size() - at));
  }
}

}  // namespace shmsim
