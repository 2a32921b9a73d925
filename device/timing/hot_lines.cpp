#include "device/timing/hot_lines.h"

#include <algorithm>

namespace shmsim {

std::uint32_t Crowds::join(CoreSeat reader, std::uint64_t address, std::uint64_t bytes, Time time) {
  copies_.resize(std::size_t{1} << kCopyBits);
  Copy& copy = copies_[place_among(kCopyBits, address)];
  if (copy.address != address || std::chrono::abs(time - copy.first) > window_) {
    copy = {address, time, {}, 0, reader};
  }
  copy.count += !copy.readers[raw(reader)];
  copy.readers[raw(reader)] = true;
  Crowd& crowd = crowds_[raw(copy.leader)];
  if (copy.count >= crowd.size || time > crowd.seen + window_) {
    crowd = {copy.count, bytes, time};
  }
  return crowd.bytes == bytes ? crowd.size : copy.count;
}

Time AtomicUnits::book(CoreSeat core, std::uint64_t sector, std::uint32_t count, Duration each,
                       Time start) {
  units_.resize(std::size_t{1} << kUnitBits);
  const std::uint64_t number = sector / 4 * 2 + sector % 2;
  Unit& unit = units_[place_among(kUnitBits, number)];
  if (unit.number != number) {
    unit = {number};
  }
  unit.free = std::max(unit.free, start) + each * count;
  unit.answered =
      std::max(unit.core == core ? unit.answered : Time{}, start) + (each + turnaround_) * count;
  unit.core = core;
  return std::max(unit.free, unit.answered);
}

}  // namespace shmsim
