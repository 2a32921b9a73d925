// What a hand-written aclnn call asks about the chip.
#pragma once

#include <cstdint>

namespace op {

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND910_93, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910E, ASCEND310,
  ASCEND310P, ASCEND310B, RESERVED_VERSION = 99999,
};
// clang-format on

class PlatformInfo {
 public:
  SocVersion GetSocVersion() const;
};

inline const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo platform;
  return platform;
}

}  // namespace op
