// The cost of the commonest operation by far: one row of a device's own GM, loaded into UB.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "device/timing/device_timing.h"
#include "device/timing/memory_system.h"

namespace shmsim {

class RowLoads {
 public:
  RowLoads(const Chip& chip, const Mover& mover, MemorySystem& memory)
      : line_bytes_(chip.figures->memory.line_bytes),
        least_(chip.figures->copy.least),
        mover_(mover),
        memory_(memory) {}

  Charge charge(GmRange row, Time start, std::optional<CoreSeat> seat);

  bool is_one_line(GmRange row) const {
    return (raw(row.start) & (line_bytes_ - 1)) + row.bytes <= line_bytes_;
  }
  [[gnu::always_inline]] Charge charge_line(GmRange row, Time start) {
    if (row.bytes != line_price_.bytes) [[unlikely]] {
      line_price_ = memory_.price_of_line(row.bytes, mover_);
    }
    return charge_for(memory_.read_line(row.start, line_price_, start), start);
  }

 private:
  Charge charge_for(const Traffic& traffic, Time start) const {
    const Time released = std::max(traffic.passage.sent, start + least_);
    return {released, released + traffic.passage.latency, traffic.hit_bytes, traffic.miss_bytes};
  }

  std::uint64_t line_bytes_;
  Duration least_;
  Mover mover_;
  LinePrice line_price_{};  // Of the last such load, as the next is mostly as long.
  MemorySystem& memory_;
};

}  // namespace shmsim
