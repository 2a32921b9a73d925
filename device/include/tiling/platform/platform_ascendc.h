// What host code asks about the chip when it plans a launch.
#pragma once

#include <algorithm>  // Programs count on the vendor's header to bring it along.
#include <cstdint>

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3510 = 3510
};

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,  // Also the 910C.
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  ASCEND910_93 = 13,
  RESERVED_VERSION = 99999,
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* = nullptr) {}

  uint32_t GetCoreNum() const;  // The vector cores, where they are apart from the cube cores.
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const;
  void ReserveLocalMemory(ReservedSize size);  // Taken off the size of UB from now on.
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetVecRegLen() const;
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

  // Blocks for `slices` pieces of work. A count is 0 for a type of core that the kernel leaves out.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

 private:
  uint64_t reserved_ub_bytes_ = 0;
};

class PlatformAscendCManager {
 public:
  // Always describes the simulated chip, whichever one is named.
  static PlatformAscendC* GetInstance(const char* soc_name = nullptr);
};

}  // namespace platform_ascendc
