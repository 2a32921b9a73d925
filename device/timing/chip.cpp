#include "device/timing/chip.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "device/os/process.h"
#include "device/settings/settings.h"
#include "device/timing/chip_builder.h"

namespace shmsim {
namespace {

constexpr abi::Arch kNoArch{};
std::atomic<abi::Arch> program_arch = kNoArch;

// Never freed: devices and exit handlers keep referring to a chip.
struct Loaded {
  std::shared_ptr<const Chip> chip;
  std::size_t figures_hash;
  const Loaded* earlier;
};
std::atomic<const Loaded*> latest = nullptr;

std::size_t hash_of_figures(const Profile& profile) {
  std::string all;
  for (const auto& [key, word] : profile.words) {
    all += word.value + '\n';
  }
  for (const auto& [key, figure] : profile.figures) {
    all.append(key).append(reinterpret_cast<const char*>(&figure.value), sizeof figure.value);
  }
  return std::hash<std::string>{}(all);
}

}  // namespace

// dav-3510 sets the top 8 KiB aside for vector functions. Nothing stops a kernel from using them.
std::uint64_t Chip::offered_ub_bytes() const {
  const std::uint64_t all = capacity(Space::ub);
  return all - (arch == abi::Arch::dav_3510 ? std::min(all, 8 * kKiB) : 0);
}

std::string name_of(abi::Arch arch) { return fmt::format("dav-{}", raw(arch)); }

std::string_view default_chip_for(abi::Arch arch) {
  switch (arch) {
    case abi::Arch::dav_2002:
      return "310P3";
    case abi::Arch::dav_3510:
      return "950PR_9589";
    default:
      return "910B1";
  }
}

const Chip& chip() {
  const std::string_view named = settings().chip;
  const std::string_view name = named.empty() ? default_chip_for(program_arch) : named;
  const Loaded* loaded = latest;
  // The choice can change: a kernel library may be loaded late, and a forked child may have
  // settings of its own.
  if (loaded == nullptr || loaded->chip->name != name) {
    try {
      const Profile profile = read_profile(name);
      latest = loaded = new Loaded{build_chip(profile), hash_of_figures(profile), loaded};
    } catch (const ProfileError& error) {
      give_up(ExitStatus::usage, error.what());
    }
  }
  return *loaded->chip;
}

std::string chip_fingerprint() {
  const std::string& part = chip().soc_name;
  return fmt::format("{} (figures {:016x})", part, latest.load()->figures_hash);
}

}  // namespace shmsim

void shmsim_note_arch(shmsim::abi::Arch arch) {
  shmsim::abi::Arch none = shmsim::kNoArch;
  shmsim::program_arch.compare_exchange_strong(none, arch);
}
