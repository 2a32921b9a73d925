// Settings of a core that its operations take with them as they are issued. Each is a
// `core.state<>()`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "device/ascendc/core/lane_mask.h"
#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/ascendc/data_copy.h"

namespace shmsim::ascendc {

// Two loops round every copy between GM and UB, by DataCopyMVType.
struct LoopModes {
  std::array<LoopModeParams, 2> by_direction = {{{1, 1}, {1, 1}}};
};

// For the copies from GM to UB.
struct PadValue {
  std::optional<std::uint64_t> bits;
};

// For the 3D forms of LoadData.
struct ImageModes {
  std::array<FeatureMap, 2> maps;  // By FmatrixMode.
  AscendC::LoadDataRepeatParamWithStride repeat;
  std::uint64_t padding = 0;
  std::uint32_t boundary = 0;  // Reads of L1 wrap round here, unless it is 0.
};

struct VectorModes {
  void reset_mask() {
    counts = false;
    mask = LaneMask::leading(kMaxLanes);
  }

  bool counts = false;  // The mask's first word is a number of elements.
  LaneMask mask = LaneMask::leading(kMaxLanes);
  std::optional<std::uint64_t> dequantization;  // From SetDeqScale.
};

}  // namespace shmsim::ascendc
