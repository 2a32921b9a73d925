// The quantities of the simulator. Raw integers and pointers become these once, at the API.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace shmsim {

// Simulated time. It is moved by costs from the chip profile, never by a host clock.
using Duration = std::chrono::duration<std::int64_t, std::pico>;
struct SimulatedClock {
  using duration = Duration;
};
using Time = std::chrono::time_point<SimulatedClock, Duration>;
inline constexpr Time kNever = Time::max();

enum class Cycles : std::uint64_t {};        // Of a core's own clock.
enum class PeId : std::uint32_t {};          // A member of one job, from 0.
enum class DeviceId : std::uint32_t {};      // As given to aclrtSetDevice.
enum class GmAddress : std::uint64_t {};     // As kernels see it; only a Port dereferences it.
enum class LocalAddress : std::uint64_t {};  // Bytes from the start of one of a core's buffers.
enum class EventId : std::uint32_t {};       // A flag between two pipes, or between cores.

template <typename Enum>
  requires std::is_enum_v<Enum>
constexpr std::underlying_type_t<Enum> raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

constexpr GmAddress operator+(GmAddress address, std::uint64_t bytes) {
  return GmAddress{raw(address) + bytes};
}
constexpr std::uint64_t operator-(GmAddress end, GmAddress start) { return raw(end) - raw(start); }
constexpr LocalAddress operator+(LocalAddress address, std::uint64_t bytes) {
  return LocalAddress{raw(address) + bytes};
}

inline GmAddress gm_address(const volatile void* pointer) {
  return GmAddress{reinterpret_cast<std::uintptr_t>(pointer)};
}
inline void* to_pointer(GmAddress address) { return reinterpret_cast<void*>(raw(address)); }

struct GmRange {
  GmAddress start{};
  std::uint64_t bytes = 0;

  constexpr GmAddress end() const { return start + bytes; }
  constexpr bool contains(GmAddress address) const { return address - start < bytes; }
  constexpr bool overlaps(const GmRange& other) const {
    return start < other.end() && other.start < end();
  }
  bool operator==(const GmRange&) const = default;
};

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kGiB = 1024 * kMiB;
inline constexpr std::uint64_t kBlockBytes = 32;      // The unit of copies and vector operands.
inline constexpr std::uint64_t kCacheLineBytes = 64;  // Of the scalar cache.
inline constexpr std::uint64_t kHostLineBytes = 64;   // Of the host's own caches.

constexpr std::uint64_t ceil_div(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit;
}
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return ceil_div(value, unit) * unit;
}
constexpr std::uint64_t round_down(std::uint64_t value, std::uint64_t unit) {
  return value / unit * unit;
}

}  // namespace shmsim
