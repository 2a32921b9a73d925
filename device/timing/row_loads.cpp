#include "device/timing/row_loads.h"

namespace shmsim {

[[gnu::flatten]] Charge RowLoads::charge(GmRange row, Time start, std::optional<CoreSeat> seat) {
  if (is_one_line(row)) {
    return charge_line(row, start);
  }
  Mover mover = mover_;
  mover.seat = seat;
  const Access read{Extent::contiguous(raw(row.start), row.bytes),
                    Space::gm,
                    AccessMode::read,
                    false,
                    {},
                    nullptr,
                    false};
  return charge_for(memory_.move_own(read, mover, start), start);
}

}  // namespace shmsim
