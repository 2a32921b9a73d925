// What a tiling function can ask about the chip by name.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "tiling/platform/platform_ascendc.h"

namespace shmsim::operators {
// Null for a key that shmsim does not have, which is also reported.
const char* platform_value(const char* label, const char* key);
}  // namespace shmsim::operators

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const {
    const char* found = shmsim::operators::platform_value(label.c_str(), key.c_str());
    if (found != nullptr) {
      value = found;
    }
    return found != nullptr;
  }
  bool GetPlatformResWithLock(const std::string& label, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(label, key, value);
  }
  uint32_t GetCoreNum() const { return platform_.GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" ? platform_.GetCoreNumAiv() : platform_.GetCoreNumAic();
  }
  void GetLocalMemSize(LocalMemType type, uint64_t& bytes) const {
    platform_.GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(type), bytes);
  }

 private:
  platform_ascendc::PlatformAscendC platform_{this};
};

}  // namespace fe
