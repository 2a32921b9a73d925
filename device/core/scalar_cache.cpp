#include "device/core/scalar_cache.h"

#include <cstring>

#include "device/core/backlog.h"
#include "device/core/core.h"
#include "device/core/device.h"
#include "device/memory/global_memory.h"
#include "device/order/chaos.h"

namespace shmsim {
namespace {

GmRange range_of(const Operation& operation) {
  const Extent& extent = operation.accesses()[0].extent;
  return {GmAddress{extent.start}, extent.row_bytes};
}

template <typename Visit>
void for_each_line(GmRange range, Visit visit) {
  for (std::uint64_t at = round_down(raw(range.start), kCacheLineBytes); at < raw(range.end());
       at += kCacheLineBytes) {
    visit(GmAddress{at});
  }
}

}  // namespace

ScalarCache::ScalarCache(Core& core) : core_(core), goes_stale_(the<Chaos>().enabled()) {}

// Memory outside the windows is the program's own image or a host's, and a whole line of it may
// hold what the host is changing.
bool ScalarCache::holds_data(GmAddress address) const {
  return goes_stale_ && the<GlobalMemory>().window_at(address) != nullptr;
}

bool ScalarCache::misses(GmRange range) const {
  bool any = lines_.empty();
  for_each_line(range,
                [&](GmAddress line) { any = any || lines_[index_of(line)].address != line; });
  return any;
}

Time ScalarCache::round_trip(GmAddress line, Home home, AccessMode mode) const {
  Operation traffic("scalar cache", Pipe::scalar);
  traffic.touch(Space::gm, mode, Extent::contiguous(raw(line), kCacheLineBytes));
  traffic.accesses()[0].home = home;
  return core_.device().timing().charge(AgentKind::pipe, traffic, core_.agent().now()).done;
}

ScalarCache::Line& ScalarCache::fetch(GmAddress address, Home home, bool for_reading) {
  if (lines_.empty()) {
    lines_.resize(kLines);
    data_.resize(goes_stale_ ? kLines : 0);
  }
  const std::size_t index = index_of(address);
  Line& line = lines_[index];
  if (line.address == address) {
    return line;
  }
  evict(index);
  line.address = address;
  if (!std::exchange(line.listed, true)) {
    used_.push_back(static_cast<std::uint16_t>(index));
  }
  Agent& scalar = core_.agent();
  const Time start = scalar.now();
  // A store does not stall the scalar unit while its line is fetched. Constants are no host
  // traffic.
  Port port(the<GlobalMemory>(), scalar, start,
            for_reading ? round_trip(address, home.kind == Home::Kind::host ? Home{} : home,
                                     AccessMode::read)
                        : start);
  if (holds_data(address)) {
    port.read(data_[index].data(), address, kCacheLineBytes);
  }
  scalar.advance_to(for_reading ? port.done() : start);
  return line;
}

void ScalarCache::read(Operation& operation, void* into) {
  const GmRange range = range_of(operation);
  const Home home = operation.accesses()[0].home;
  const bool from_lines = holds_data(range.start);
  Agent& scalar = core_.agent();
  const Time start = scalar.now();
  for_each_line(range, [&](GmAddress address) {
    fetch(address, home, true);
    if (from_lines) {
      const GmAddress first = std::max(address, range.start);
      const GmAddress end = std::min(address + kCacheLineBytes, range.end());
      std::memcpy(static_cast<std::byte*>(into) + (first - range.start),
                  &data_[index_of(address)][first - address], end - first);
    }
  });
  const Time done = scalar.now() + core_.device().timing().overhead(Overhead::cached_gm_access);
  apply_announced(scalar, operation, {done, done}, start, [&](Port& port) {
    if (!from_lines) {
      port.read(into, range.start, range.bytes);
    }
  });
}

void ScalarCache::write(Operation& operation, const void* from) {
  const GmRange range = range_of(operation);
  const Home home = operation.accesses()[0].home;
  const bool into_lines = holds_data(range.start);
  Agent& scalar = core_.agent();
  const Time start = scalar.now();
  const Time done = start + core_.device().timing().overhead(Overhead::cached_gm_access);
  apply_announced(scalar, operation, {done, done}, start, [&](Port&) {
    for_each_line(range, [&](GmAddress address) {
      Line& line = fetch(address, home, false);
      line.arrival = std::max(done, std::exchange(line.dirty, true)
                                        ? line.arrival
                                        : round_trip(address, home, AccessMode::write));
      const GmAddress first = std::max(address, range.start);
      const std::uint64_t bytes = std::min(address + kCacheLineBytes, range.end()) - first;
      const std::byte* source = static_cast<const std::byte*>(from) + (first - range.start);
      if (into_lines) {
        std::memcpy(&data_[index_of(address)][first - address], source, bytes);
      } else {
        Port(the<GlobalMemory>(), scalar, start, line.arrival).write(first, source, bytes);
      }
    });
  });
}

void ScalarCache::evict(std::size_t index) {
  Line& line = lines_[index];
  if (line.dirty && holds_data(line.address)) {
    const Time now = core_.agent().now();
    the<Backlogs>().make_way({line.address, kCacheLineBytes});
    Port(the<GlobalMemory>(), core_.agent(), now, std::max(now, line.arrival))
        .write(line.address, data_[index].data(), kCacheLineBytes);
  }
  line.address = {};
  line.dirty = false;
}

void ScalarCache::flush(GmRange range) {
  for_each_line(range, [&](GmAddress address) {
    if (!lines_.empty() && lines_[index_of(address)].address == address) {
      evict(index_of(address));
    }
  });
}

void ScalarCache::flush_all() {
  for (const std::uint16_t index : used_) {
    evict(index);
    lines_[index].listed = false;
  }
  used_.clear();
}

}  // namespace shmsim
