// Requests for one line of GM are served one at a time. That shows when cores read the same bytes
// in step, and when threads make atomics on the same bytes.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "device/base/units.h"

namespace shmsim {

// A core among all of its device, cube or vector.
enum class CoreSeat : std::uint8_t {};

// Spreads numbers over a table of 2^bits places.
constexpr std::size_t place_among(unsigned bits, std::uint64_t number) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return number * kGoldenRatio >> (64 - bits);
}

// Who reads in step with whom. The first core at an address cannot know who will follow it, yet is
// held up as much as they are. So a crowd is known by its leader, and keeps its size from one copy
// to the next.
class Crowds {
 public:
  // Cores that read an address within `window` of each other are in step.
  explicit Crowds(Duration window) : window_(window) {}

  // Returns how many cores share the lines of this copy, the reader included.
  std::uint32_t join(CoreSeat reader, std::uint64_t address, std::uint64_t bytes, Time time);

 private:
  static constexpr unsigned kCopyBits = 11;
  static constexpr std::size_t kSeats = 256;

  struct Copy {
    std::uint64_t address = 0;
    Time first{};
    std::bitset<kSeats> readers;
    std::uint32_t count = 0;
    CoreSeat leader{};
  };
  struct Crowd {
    std::uint32_t size = 0;
    std::uint64_t bytes = 0;  // Of its copies.
    Time seen{};
  };

  Duration window_;
  std::vector<Copy> copies_;
  std::array<Crowd, kSeats> crowds_;
};

// The units at L2 that carry out atomics. Each 512 bytes have two, which take alternate sectors.
class AtomicUnits {
 public:
  static constexpr std::uint64_t kSectorBytes = 128;

  // A core hears of one atomic for `turnaround` before it sends the next to the same unit.
  explicit AtomicUnits(Duration turnaround) : turnaround_(turnaround) {}

  // Queues `count` atomics on a sector, and returns when the last is done.
  Time book(CoreSeat core, std::uint64_t sector, std::uint32_t count, Duration each, Time start);

 private:
  static constexpr unsigned kUnitBits = 14;

  struct Unit {
    std::uint64_t number = 0;
    Time free{};
    Time answered{};  // To the core that came last.
    CoreSeat core{};
  };

  Duration turnaround_;
  std::vector<Unit> units_;
};

}  // namespace shmsim
