// What host code asks about the chip through the vendor's tiling library.
#include "device/timing/chip.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using shmsim::chip;
using shmsim::Space;
using shmsim::abi::Arch;

uint32_t PlatformAscendC::GetCoreNum() const { return GetCoreNumAiv(); }

uint32_t PlatformAscendC::GetCoreNumAic() const { return chip().cube_cores; }

uint32_t PlatformAscendC::GetCoreNumAiv() const {
  return chip().vector_cores != 0 ? chip().vector_cores : chip().cube_cores;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
  constexpr std::pair<CoreMemType, Space> kSpaces[] = {
      {CoreMemType::L0_A, Space::l0a},   {CoreMemType::L0_B, Space::l0b},
      {CoreMemType::L0_C, Space::l0c},   {CoreMemType::L1, Space::l1},
      {CoreMemType::UB, Space::ub},      {CoreMemType::HBM, Space::gm},
      {CoreMemType::FB, Space::fixpipe}, {CoreMemType::BT, Space::bias}};
  bytes = type == CoreMemType::L2 ? chip().l2_bytes : 0;
  for (const auto& [known, space] : kSpaces) {
    if (known == type) {
      bytes = space == Space::ub ? chip().offered_ub_bytes() - reserved_ub_bytes_
                                 : chip().capacity(space);
    }
  }
  // Ascend C keeps these for the messages between the cores of a mixed kernel.
  constexpr uint64_t kKeptOn2201 = 256;
  if (chip().arch == Arch::dav_2201 && (type == CoreMemType::UB || type == CoreMemType::L1)) {
    bytes -= kKeptOn2201;
  }
}

void PlatformAscendC::ReserveLocalMemory(ReservedSize size) {
  reserved_ub_bytes_ = 8 * shmsim::kKiB << shmsim::raw(size);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return (chip().arch == Arch::dav_2002 ? 2 : 16) * shmsim::kMiB;
}

uint32_t PlatformAscendC::GetVecRegLen() const { return chip().arch == Arch::dav_3510 ? 256 : 0; }

SocVersion PlatformAscendC::GetSocVersion() const {
  switch (chip().arch) {
    case Arch::dav_2002:
      return SocVersion::ASCEND310P;
    case Arch::dav_2201:
      return SocVersion::ASCEND910B;
    case Arch::dav_3510:
      return SocVersion::ASCEND950;
  }
  return SocVersion::RESERVED_VERSION;
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return NpuArch{shmsim::raw(chip().arch)}; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  if (cube_cores == 0 || vector_cores < cube_cores) {
    return slices;
  }
  return static_cast<uint32_t>(shmsim::ceil_div(slices, vector_cores / cube_cores));
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char*) {
  static PlatformAscendC platform;
  return &platform;
}

}  // namespace platform_ascendc
