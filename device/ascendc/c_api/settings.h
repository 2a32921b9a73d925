// What the C API's setters leave in a core, beyond the modes that it shares with the C++ calls.
#pragma once

#include <array>
#include <cstdint>

#include "device/base/units.h"
#include "shmsim/c_api/engine.h"

namespace shmsim::ascendc::c_api {

// `core.state<Settings>()`.
struct Settings {
  std::uint64_t& operator[](Setting which) { return words.at(raw(which)); }

  std::array<std::uint64_t, raw(Setting::count)> words{};
  LoopModeParams loops_into_l1 = {1, 1};
  std::array<DmaAxis, 5> axes;  // Only their strides.
  FixpipeBatch results;
  std::array<std::array<std::uint64_t, 8>, 8> block_addresses{};
};

}  // namespace shmsim::ascendc::c_api
