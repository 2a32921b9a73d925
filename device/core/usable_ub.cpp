#include "device/core/usable_ub.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/core/core.h"

namespace shmsim {
namespace {

constexpr std::uint64_t kUbForSpills = 6 * kKiB;
constexpr std::uint64_t kUbForLibrary = 2 * kKiB;
constexpr std::uint64_t kLeastDataCache = 32 * kKiB;
constexpr std::uint64_t kMostDataCache = 128 * kKiB;

bool has_flag(const abi::Kernel& kernel, abi::KernelFlag flag) {
  return (kernel.flags & flag) != 0;
}

// The vendor's pages on SIMT have the one flag free both parts.
std::uint64_t reserved_ub_bytes(const abi::Kernel& kernel) {
  const bool has_spills = !has_flag(kernel, abi::kNoUbForSpills);
  const bool has_library = !has_flag(kernel, abi::kNoUbForLibrary) &&
                           (has_spills || !has_flag(kernel, abi::kStartsThreads));
  return (has_spills ? kUbForSpills : 0) + (has_library ? kUbForLibrary : 0);
}

std::uint64_t ub_below(const Chip& chip, const abi::Kernel& kernel, std::uint64_t data_cache) {
  const std::uint64_t all = chip.capacity(Space::ub);
  const std::uint64_t cache = has_flag(kernel, abi::kStartsThreads) ? data_cache : 0;
  return all - std::min(all, reserved_ub_bytes(kernel) + cache);
}

}  // namespace

std::uint64_t declarable_ub_bytes(const Chip& chip, const abi::Kernel& kernel) {
  return chip.arch == abi::Arch::dav_3510 ? ub_below(chip, kernel, kLeastDataCache)
                                          : chip.offered_ub_bytes();
}

// The cache takes what a kernel has not declared. Only a pure SIMT kernel must declare all it uses.
std::uint64_t usable_ub_bytes(const Chip& chip, const Launch& launch) {
  const abi::Kernel& kernel = *launch.kernel;
  if (chip.arch != abi::Arch::dav_3510 || launch.internal) {
    return chip.capacity(Space::ub);
  }
  if (launch.shape.threads[0] == 0) {
    return declarable_ub_bytes(chip, kernel);
  }
  return std::max(ub_below(chip, kernel, kMostDataCache),
                  kernel.static_ub_bytes + launch.shape.dynamic_ub_bytes);
}

std::string who_has_the_other_ub(const Chip& chip, const abi::Kernel& kernel) {
  std::string text;
  if (chip.arch == abi::Arch::dav_3510 && has_flag(kernel, abi::kStartsThreads)) {
    text += fmt::format("; the data cache of SIMT threads takes what is not declared, {} to {} KiB",
                        kLeastDataCache / kKiB, kMostDataCache / kKiB);
  }
  if (chip.arch == abi::Arch::dav_3510 && reserved_ub_bytes(kernel) != 0) {
    text += fmt::format(
        "; {} KiB are reserved, unless the kernel is built with "
        "--cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf",
        reserved_ub_bytes(kernel) / kKiB);
  }
  return text;
}

void keep_out_of_reserved_ub(Core& core, std::uint64_t bytes, std::uint64_t end) {
  const std::uint64_t usable = usable_ub_bytes(core.chip(), core.launch());
  if (end > usable && usable < core.chip().capacity(Space::ub)) {
    core.fail(
        FindingKind::out_of_bounds,
        fmt::format("runs out of UB: a buffer of {} bytes would end at byte {} of {}{}", bytes, end,
                    usable, who_has_the_other_ub(core.chip(), *core.launch().kernel)));
  }
}

// Data there is lost only if something else writes there. Whether registers spill is unknown, and
// one of the vendor's own examples fills all of UB without the flags.
bool Core::enters_reserved_ub(Space space, std::uint64_t start, std::uint64_t end) {
  const abi::Kernel& kernel = *launch_->kernel;
  const std::uint64_t all = chip_.capacity(space);
  if (start > end || end > all || has_flag(kernel, abi::kStartsThreads) ||
      has_flag(kernel, abi::kNeedsLibraryUb)) {
    return false;
  }
  report(FindingKind::out_of_bounds, Gravity::fault, [&] {
    return fmt::format("uses UB up to byte {}, where spilled registers may overwrite it{}", end,
                       who_has_the_other_ub(chip_, kernel));
  });
  capacities_[raw(space)] = all;
  return true;
}

}  // namespace shmsim
