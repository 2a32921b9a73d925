// The simulated part, as its TOML profile describes it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "device/base/operation.h"
#include "device/base/units.h"
#include "shmsim/abi.h"

namespace shmsim {

struct TimingFigures;

// Of SIMT, which only dav-3510 has.
inline constexpr std::uint32_t kWarpLanes = 32;
inline constexpr std::uint32_t kMaxThreadsPerBlock = 2048;

struct Chip {
  std::string name;      // As given to --chip.
  std::string soc_name;  // As aclrtGetSocName returns it.
  abi::Arch arch;
  std::uint32_t cube_cores;    // On dav-2002, the unified cores.
  std::uint32_t vector_cores;  // Two for each cube core; 0 on dav-2002.
  std::uint64_t l2_bytes;
  std::array<std::uint64_t, kSpaceCount> capacities;
  Duration cycle;        // Of the cores' clock.
  Duration system_tick;  // Of GetSystemCycle.
  const TimingFigures* figures;

  std::uint64_t capacity(Space space) const { return capacities[raw(space)]; }
  // The part of UB that the vendor's libraries tell programs of.
  std::uint64_t offered_ub_bytes() const;
  Duration time_of(Cycles cycles) const { return cycle * static_cast<std::int64_t>(raw(cycles)); }
};

std::string name_of(abi::Arch arch);  // As in --npu-arch.
std::string_view default_chip_for(abi::Arch arch);

// The chip of this run: the one that the settings name, or else the default for the program's
// arch. It starts nothing, so it is safe before a fork. A bad profile ends the process.
const Chip& chip();

}  // namespace shmsim
