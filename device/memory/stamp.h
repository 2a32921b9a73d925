// Every write to GM leaves a stamp, so that a wait ends at the simulated time of the write that
// ended it, however long the host took, and a hang can name the last writer.
#pragma once

#include "device/base/units.h"
#include "device/order/agent.h"

namespace shmsim {

struct Stamp {
  Time time{};  // The start of time where no write is known.
  PeId pe{};
  AgentName writer;

  explicit operator bool() const { return time != Time{}; }
};

}  // namespace shmsim
