// `shmsim chips`: the built-in parts, or every figure of one.
#include <fmt/core.h>

#include "device/timing/chip_builder.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {
namespace {

void list_chips() {
  constexpr std::string_view kRow = "{:<12}{:<10}{:>5}{:>8}{:>6}{:>8}{:>8}  {}{}\n";
  fmt::print(kRow, "NAME", "ARCH", "CUBE", "VECTOR", "MHZ", "L2 MIB", "GM GIB", "SOC NAME", "");
  for (const BuiltInProfile& built_in : built_in_profiles()) {
    const Profile profile = read_profile(built_in.name);
    const auto chip = build_chip(profile);
    fmt::print(kRow, chip->name, name_of(chip->arch), chip->cube_cores, chip->vector_cores,
               profile.figures.at("cores.mhz").value, chip->l2_bytes / kMiB,
               chip->capacity(Space::gm) / kGiB, chip->soc_name,
               chip->name == default_chip_for(chip->arch) ? " (the default)" : "");
  }
}

void show_chip(const std::string& name) {
  try {
    const Profile profile = read_profile(name);
    build_chip(profile);
    fmt::print("{}", text_of(profile));
  } catch (const ProfileError& error) {
    throw UsageError(error.what());
  }
}

int chips(const Arguments& arguments) {
  if (arguments.operands.size() > 1) {
    throw UsageError("'chips' takes at most one name");
  }
  if (arguments.operands.empty()) {
    list_chips();
  } else {
    show_chip(arguments.operands.front());
  }
  return 0;
}

}  // namespace

Subcommand chips_command() {
  return {.name = "chips",
          .summary = "List the simulated parts, or check one profile and print all its figures",
          .operands = "[NAME | FILE]",
          .examples =
              "Examples:\n"
              "  shmsim chips\n"
              "  shmsim chips 910C > mine.toml\n"
              "  shmsim run --chip mine.toml -- ./app",
          .flags = {},
          .run = chips};
}

}  // namespace shmsim::launcher
