// Operations that make or use a bit for each lane: comparisons, Select and GatherMask.
#include <fmt/core.h>

#include <cstring>

#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/vector/overlap.h"
#include "device/ascendc/vector/scratch.h"
#include "device/ascendc/vector/walk.h"
#include "shmsim/ascendc/chip_table/vector.h"

namespace shmsim::ascendc {
namespace {

using AscendC::SELMODE;

constexpr std::uint64_t kComparisonBytes = 16;

LaneMask bits_at(const std::byte* bits, std::uint32_t lanes) {
  LaneMask mask;
  std::memcpy(mask.words.data(), bits, ceil_div(lanes, 8));
  return mask;
}

// Before dav-3510 a comparison knows no mask, and only whole repeats of a count.
Walk comparison_walk(Core& core, const Repeats& repeats, ElementType type) {
  Walk walk = walk_of(core, "Compare", repeats, bits_of(type));
  if (arch_of(core) == abi::Arch::dav_3510) {
    return walk;
  }
  std::uint32_t whole = core.state<VectorModes>().counts() ? walk.repeats : repeats.times;
  if (repeats.mask == Repeats::Mask::count) {
    whole = static_cast<std::uint32_t>(repeats.low / walk.lanes);
    if (whole != walk.repeats) {
      core.report(FindingKind::api_misuse, Gravity::certain, [&] {
        return fmt::format(
            "compares {} elements, but only whole repeats of {} take part, so the last {} are left "
            "out",
            repeats.low, walk.lanes, repeats.low % walk.lanes);
      });
    }
  }
  return Walk::uniform(walk.lanes, whole, LaneMask::leading(walk.lanes));
}

// Where Select finds its bits.
struct Choices {
  LaneMask of(const VectorUnit& unit, const std::byte* ub, const Walk& walk,
              std::uint32_t repeat) const {
    const bool same_each_time = mode == SELMODE::VSEL_CMPMASK_SPR;
    if (!in_tensor && same_each_time) {
      return unit.comparison;
    }
    const std::uint64_t first =
        in_tensor ? start : static_cast<std::uint32_t>(unit.comparison.words[0]);
    if (first + bytes(walk) > ub_bytes) {
      fail(FindingKind::out_of_bounds, site,
           fmt::format("Select takes its mask from address {}, which SetCmpMask gave it, and that "
                       "is outside UB",
                       first));
    }
    return bits_at(ub + first + (same_each_time ? 0 : repeat * walk.lanes / 8),
                   walk.mask_of(repeat).end());
  }

  std::uint64_t bytes(const Walk& walk) const {
    return ceil_div(mode == SELMODE::VSEL_CMPMASK_SPR ? walk.mask_of(0).end() : walk.span(), 8);
  }

  SELMODE mode;
  bool in_tensor;
  std::uint64_t start;
  std::uint64_t ub_bytes;
  Site site;
};

// Which elements GatherMask keeps.
struct Pattern {
  bool keeps(const std::byte* ub, std::uint32_t repeat, std::uint32_t lane) const {
    if (in_tensor) {
      return (std::to_integer<unsigned>(ub[start + repeat * repeat_stride + lane / 8]) >> lane % 8 &
              1) != 0;
    }
    constexpr std::uint8_t kOfFour[] = {0, 0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000, 0b1111};
    return (kOfFour[start] >> lane % 4 & 1) != 0;
  }

  bool in_tensor;
  std::uint64_t start;  // Or the number of a built-in pattern.
  std::uint64_t repeat_stride;
};

}  // namespace

void compare(AscendC::CMPMODE mode, const Repeats& repeats, const Vector& result,
             const Vector& first, const Vector& second) {
  constexpr const char* kName = "Compare";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const Walk walk = comparison_walk(*core, repeats, first.type);
  const Source a(*core, kName, first, repeats, walk);
  const Source b(*core, kName, second, repeats, walk);
  const bool to_tensor = result.kind == Vector::Kind::tensor;
  const bool has_scalar = !a.is_tensor() || !b.is_tensor();
  chip_table::require(*core,
                      !to_tensor   ? chip_table::CompareIntoRegister
                      : has_scalar ? chip_table::Compares
                                   : chip_table::Compare,
                      {chip_table::only(first.type), chip_table::kAnyType, chip_table::mode(mode)});
  const bool nan_is_unequal = arch_of(*core) != abi::Arch::dav_2201;
  const std::uint64_t start = to_tensor ? address_of(*core, kName, result) : 0;
  const std::uint64_t repeat_bytes = walk.lanes / 8;
  Operation operation = vector_operation(kName, WorkKind::vector_simple, walk.repeats);
  a.announce(operation, walk);
  b.announce(operation, walk);
  operation.writes(Space::ub,
                   Extent::contiguous(start, to_tensor ? walk.repeats * repeat_bytes : 0));
  check_result(*core, operation, result);
  core->issue(operation, [=, &unit = core->state<VectorUnit>()](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Row left;
    Row right;
    for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
      const LaneMask& mask = walk.mask_of(repeat);
      a.read(ub, repeat, mask.end(), left);
      b.read(ub, repeat, mask.end(), right);
      const LaneMask bits =
          compare(mode, nan_is_unequal, a.stream.type, left.data(), right.data(), mask.end()) &
          mask;
      std::memcpy(
          to_tensor ? static_cast<void*>(ub + start + repeat * repeat_bytes) : &unit.comparison,
          &bits, repeat_bytes);
    }
  });
}

void set_comparison(const Vector& source) {
  if (Core* core = vector_core()) {
    const std::uint64_t start = address_of(*core, "SetCmpMask", source);
    Operation operation = vector_operation("SetCmpMask", WorkKind::vector_simple, 1);
    operation.touch(Space::ub, AccessMode::read, Extent::contiguous(start, kComparisonBytes), true);
    core->issue(operation, [start, &unit = core->state<VectorUnit>()](Port& port) {
      unit.comparison = bits_at(port.local(Space::ub) + start, 8 * kComparisonBytes);
    });
  }
}

void get_comparison(const Vector& result) {
  if (Core* core = vector_core()) {
    const std::uint64_t start = address_of(*core, "GetCmpMask", result);
    Operation operation = vector_operation("GetCmpMask", WorkKind::vector_simple, 1);
    operation.writes(Space::ub, Extent::contiguous(start, kComparisonBytes));
    core->issue(operation, [start, &unit = core->state<VectorUnit>()](Port& port) {
      std::memcpy(port.local(Space::ub) + start, &unit.comparison, kComparisonBytes);
    });
  }
}

void select(SELMODE mode, const Repeats& repeats, const Vector& result, const Vector& choices,
            const Vector& first, const Vector& second) {
  constexpr const char* kName = "Select";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const Walk walk = walk_of(*core, kName, repeats, bits_of(result.type));
  chip_table::require(*core, chip_table::Select, {chip_table::only(result.type)});
  const bool in_tensor = choices.kind == Vector::Kind::tensor;
  const Choices bits{mode, in_tensor, in_tensor ? address_of(*core, kName, choices) : 0,
                     core->capacity(Space::ub), core->site()};
  const Source a(*core, kName, first, repeats, walk);
  const Source b(*core, kName, second, repeats, walk);
  const Stream into = stream_of(*core, kName, result, repeats, walk);
  Operation operation = vector_operation(kName, WorkKind::vector_simple, walk.repeats);
  operation.reads(
      Space::ub,
      Extent::contiguous(bits.start, in_tensor && walk.repeats != 0 ? bits.bytes(walk) : 0));
  a.announce(operation, walk);
  b.announce(operation, walk);
  into.announce(operation, AccessMode::write, walk);
  check_result(*core, operation, result);
  check_overlap(*core, kName, walk, into, a);
  check_overlap(*core, kName, walk, into, b);
  // The scalar, or the address of the choices, reaches the comparison register by way of UB.
  const bool passes_block =
      mode != SELMODE::VSEL_CMPMASK_SPR && in_tensor && b.kind != Vector::Kind::none;
  const Scratch scratch =
      passes_block ? Scratch::reserved(*core, operation, kBlockBytes) : Scratch{};
  core->issue(operation, [=, &unit = core->state<VectorUnit>()](Port& port) {
    std::byte* ub = port.local(Space::ub);
    scratch.spoil(ub);
    Row if_set;
    Row chosen;
    for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
      const LaneMask& mask = walk.mask_of(repeat);
      a.read(ub, repeat, mask.end(), if_set);
      b.read(ub, repeat, mask.end(), chosen);
      if (b.kind == Vector::Kind::none) {
        fill(into.type, chosen.data(), unit.comparison.words[0], mask.end());
      }
      copy_lanes(into.type, chosen.data(), if_set.data(), bits.of(unit, ub, walk, repeat) & mask);
      into.write(ub, repeat, mask, chosen.data());
    }
  });
}

void keep_chosen(const Vector& result, const Vector& source, const Vector& pattern,
                 std::uint32_t lanes, std::uint32_t repeats) {
  constexpr const char* kName = "GatherMask";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const bool in_tensor = pattern.kind == Vector::Kind::tensor;
  const Pattern chosen{in_tensor,
                       in_tensor ? address_of(*core, kName, pattern) : pattern.at.address,
                       pattern.repeat_stride * kBlockBytes};
  if (!in_tensor && (chosen.start < 1 || chosen.start > 7)) {
    core->fail(
        FindingKind::api_misuse,
        fmt::format("gives GatherMask pattern {}; the built-in ones are 1 to 7", chosen.start));
  }
  VectorUnit& unit = core->state<VectorUnit>();
  core->state<VectorModes>().set_counting(false);
  const Stream from = stream_of(*core, kName, source);
  const std::uint64_t start = address_of(*core, kName, result);
  const std::uint64_t size = bytes_of(source.type);
  const std::uint64_t room = core->capacity(Space::ub) - std::min(start, core->capacity(Space::ub));
  Extent read =
      rows_of(from.start, kBlockBytes, ceil_div(lanes * size, kBlockBytes), from.block_stride);
  read.planes = repeats;
  read.plane_stride = static_cast<std::int64_t>(from.repeat_stride);
  Operation operation = vector_operation(kName, WorkKind::vector_simple,
                                         repeats * ceil_div(lanes * size, kRepeatBytes));
  operation.touch(Space::ub, AccessMode::read, read, true);

  // How much a tensor's bits will keep is not known yet.
  std::uint64_t written =
      std::min({repeats * (lanes * size), room, result.bytes != 0 ? result.bytes : room});
  if (in_tensor) {
    operation.reads(Space::ub,
                    rows_of(chosen.start, ceil_div(lanes, 8), repeats, chosen.repeat_stride));
  } else {
    written = 0;
    for (std::uint32_t phase = 0; phase < 4; ++phase) {
      written += chosen.keeps(nullptr, 0, phase)
                     ? (lanes + std::uint64_t{3} - phase) / 4 * size * repeats
                     : 0;
    }
  }
  operation.touch(Space::ub, AccessMode::write, Extent::contiguous(start, written), in_tensor);
  core->issue(operation, [=, &unit, site = core->site()](Port& port) {
    std::byte* ub = port.local(Space::ub);
    std::uint64_t kept = 0;
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        if (!chosen.keeps(ub, repeat, lane)) {
          continue;
        }
        if (++kept * size > room) {
          fail(FindingKind::out_of_bounds, site,
               "GatherMask keeps more elements than fit before the end of UB");
        }
        std::memmove(ub + start + (kept - 1) * size, ub + from.address_of(repeat, lane), size);
      }
    }
    unit[VectorOutcome::kept] = kept;
  });
}

}  // namespace shmsim::ascendc
