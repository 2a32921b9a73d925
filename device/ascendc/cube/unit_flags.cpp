#include "device/ascendc/cube/unit_flags.h"

#include <bitset>

namespace shmsim::ascendc {
namespace {

constexpr std::uint64_t kUnitBytes = 512;
constexpr std::uint8_t kFlips = 3;
using Units = std::bitset<2048>;

struct UnitFlags {
  Units full;
  Units being_read;  // By a Fixpipe that no Mmad has waited for yet.
};

Units units_of(const Extent& extent) {
  Units units;
  extent.for_each_row([&](std::uint64_t start) {
    const std::uint64_t end = ceil_div(start + extent.row_bytes, kUnitBytes);
    for (std::uint64_t unit = start / kUnitBytes; unit < end && unit < units.size(); ++unit) {
      units.set(unit);
    }
  });
  return units;
}

void report_endless_wait(Core& core, const char* text) {
  core.report(FindingKind::api_misuse, Gravity::certain, [&] { return std::string(text); });
}

}  // namespace

void await_empty_units(Core& core, const Extent& written, std::uint8_t flag) {
  if (flag == 0) {
    return;
  }
  UnitFlags& flags = core.state<UnitFlags>();
  const Units units = units_of(written);
  if ((units & ~flags.full).none()) {
    report_endless_wait(core,
                        "has Mmad wait for a part of L0C that no Fixpipe with unitFlag 3 has "
                        "emptied, so a card would hang");
  }
  if ((units & flags.being_read).any()) {
    core.order(Pipe::fixpipe, Pipe::cube);
    flags.being_read.reset();
  }
  if (flag == kFlips) {
    flags.full |= units;
  }
}

void await_full_units(Core& core, const Extent& read, std::uint8_t flag) {
  if (flag == 0) {
    return;
  }
  UnitFlags& flags = core.state<UnitFlags>();
  const Units units = units_of(read);
  if ((units & flags.full).none()) {
    report_endless_wait(core,
                        "has Fixpipe wait for a part of L0C that no Mmad with unitFlag 3 has "
                        "filled, so a card would hang");
  }
  core.order(Pipe::cube, Pipe::fixpipe);
  flags.being_read |= units;
  if (flag == kFlips) {
    flags.full &= ~units;
  }
}

void clear_unit_flags(Core& core) { core.state<UnitFlags>().full.reset(); }

}  // namespace shmsim::ascendc
