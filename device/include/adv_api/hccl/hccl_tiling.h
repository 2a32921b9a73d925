// The host's part of the Hccl class.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "kernel_tiling/kernel_tiling.h"
#include "shmsim/hccl/calls.h"

namespace AscendC {

// Each call returns 0, or 1 for a value that does not fit. The algorithm, the engine and the
// numbers of queues and blocks choose among ways to the same result, of which shmsim has one.
class Mc2CcTilingConfig {
 public:
  explicit Mc2CcTilingConfig(const std::string& group, uint32_t kind, const std::string& algorithm,
                             uint32_t op = 0, uint8_t = 0, uint8_t = 0, uint8_t = 0)
      : group_(group), algorithm_(algorithm) {
    tiling_.kind = kind;
    tiling_.op = op;
  }

  uint32_t GetTiling(::Mc2InitTiling& tiling) {
    tiling = {};
    has_init_tiling_ = true;
    return debug_mode_ == 0 ? 0 : 1;
  }
  uint32_t GetTiling(::Mc2CcTiling& tiling) {
    if (!has_init_tiling_ || group_.size() >= sizeof tiling_.group ||
        algorithm_.size() >= sizeof tiling_.algorithm) {
      return 1;
    }
    std::memcpy(tiling_.group, group_.c_str(), group_.size() + 1);
    std::memcpy(tiling_.algorithm, algorithm_.c_str(), algorithm_.size() + 1);
    tiling = {};
    std::memcpy(tiling.reserved, &tiling_, sizeof tiling_);
    return 0;
  }

  uint32_t SetOpType(uint32_t kind) { return Set(tiling_.kind, kind); }
  uint32_t SetGroupName(const std::string& group) { return Set(group_, group); }
  uint32_t SetAlgConfig(const std::string& algorithm) { return Set(algorithm_, algorithm); }
  uint32_t SetReduceType(uint32_t op, uint8_t = 0, uint8_t = 0) { return Set(tiling_.op, op); }
  uint32_t SetStepSize(uint8_t size) { return Set(tiling_.step_size, size); }
  uint32_t SetSkipLocalRankCopy(uint8_t skips) { return Set(tiling_.skips_own_share, skips); }
  uint32_t SetSkipBufferWindowCopy(uint8_t skips) { return Set(tiling_.skips_window_copy, skips); }
  // The modes leave out the computation or the communication, and are not simulated.
  uint32_t SetDebugMode(uint8_t mode) { return Set(debug_mode_, mode) + (mode == 0 ? 0 : 1); }
  uint32_t SetQueueNum(uint16_t) { return 0; }
  uint32_t SetCommBlockNum(uint16_t) { return 0; }
  uint32_t SetCommEngine(uint8_t) { return 0; }

 private:
  template <typename T>
  static uint32_t Set(T& field, const T& value) {
    field = value;
    return 0;
  }

  std::string group_;
  std::string algorithm_;
  shmsim::hccl::CollectiveTiling tiling_{};
  uint8_t debug_mode_ = 0;
  bool has_init_tiling_ = false;
};

}  // namespace AscendC
