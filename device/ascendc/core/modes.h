// Settings of a core that its operations take with them as they are issued. Each is a
// `core.state<>()`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "device/ascendc/core/inheritance.h"
#include "device/ascendc/core/lane_mask.h"
#include "shmsim/ascendc/cube/load_image.h"
#include "shmsim/ascendc/data_copy.h"

namespace shmsim::ascendc {

// Two loops round every copy between GM and UB in one direction.
template <DataCopyMVType>
class LoopMode {
 public:
  ~LoopMode() { inheritance_.leave(loops_); }

  LoopModeParams& to_set() {
    inheritance_.override();
    return loops_;
  }
  const LoopModeParams& for_call(const char* call) const {
    inheritance_.use(call, "the loops of SetLoopModePara");
    return loops_;
  }

 private:
  struct Loops : LoopModeParams {
    Loops() : LoopModeParams{1, 1} {}
    // Strides mean nothing in loops of one turn, and it is only ever compared with such.
    bool operator==(const Loops& other) const {
      return loop1Size == other.loop1Size && loop2Size == other.loop2Size;
    }
  };

  Inheritance<Loops> inheritance_;
  Loops loops_ = inheritance_.found();
};
using LoopsIn = LoopMode<DataCopyMVType::OUT_TO_UB>;
using LoopsOut = LoopMode<DataCopyMVType::UB_TO_OUT>;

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

class VectorModes {
 public:
  ~VectorModes() {
    mode_inheritance_.leave(counts_);
    mask_inheritance_.leave(mask_);
  }

  // Whether the mask's first word is a number of elements.
  bool counts() const { return counts_; }
  const LaneMask& mask() const { return mask_.lanes; }

  void set_counting(bool counts) {
    counts_ = counts;
    mode_inheritance_.override();
  }
  void set_mask(const LaneMask& mask) {
    mask_.lanes = mask;
    mask_inheritance_.override();
  }
  void reset_mask() {
    set_counting(false);
    set_mask(Mask{}.lanes);
  }

  // For a call that goes by the mode and the mask.
  void use(const char* call) const {
    mode_inheritance_.use(call, "the mask in counter mode");
    mask_inheritance_.use(call, "a mask");
  }

  std::optional<std::uint64_t> dequantization;  // From SetDeqScale.

 private:
  struct Mask {
    LaneMask lanes = LaneMask::leading(kMaxLanes);
    bool operator==(const Mask&) const = default;
  };

  Inheritance<bool> mode_inheritance_;
  Inheritance<Mask> mask_inheritance_;
  bool counts_ = mode_inheritance_.found();
  Mask mask_ = mask_inheritance_.found();
};

}  // namespace shmsim::ascendc
