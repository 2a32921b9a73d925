// Loads and stores of registers.
//
// A load takes no mask, so it often reaches past the program's data; its bytes are announced as a
// bound only. A store announces exactly the runs of bytes that it changes.
#include <fmt/core.h>

#include "device/ascendc/core/place.h"
#include "device/ascendc/reg/ordering.h"
#include "device/ascendc/reg/registers.h"
#include "device/settings/settings.h"
#include "device/timing/ub_banks.h"

namespace shmsim::ascendc::reg {
namespace {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;
using AscendC::Reg::StoreDist;

constexpr ScalarAccess kExactly{};
constexpr ScalarAccess kLoosely{.loose = true};

// Every `step`th unit of UB goes to `places` units of the register: to all, or to the first.
struct Spread {
  std::uint32_t unit;
  std::uint32_t places;
  bool repeats = true;
  std::uint32_t step = 1;
};

constexpr Spread kSpreads[] = {
    {kRepeatBytes, 1},  // NORM
    {1, 256},
    {2, 128},
    {4, 64},
    {32, 8},  // BRC, BLK
    {1, 2},
    {2, 2},
    {2, 16},
    {4, 8},  // US, E2B
    {1, 2, false},
    {2, 2, false},
    {4, 2, false},
    {1, 4, false},  // UNPACK
    {1, 1, true, 2},
    {2, 1, true, 2},  // DS
    {1, 1, true, 2},
    {2, 1, true, 2},
    {4, 1, true, 2},  // DINTLV
};
static_assert(std::size(kSpreads) == raw(LoadDist::DIST_DINTLV_B32) + 1);

// Of each lane of a register, the low `kept` bytes go to UB.
struct Packing {
  std::uint32_t lane;
  std::uint32_t kept;
};

constexpr Packing kPackings[] = {
    {0, 0}, {1, 1}, {2, 2}, {4, 4},  // NORM, the first by the element's type
    {2, 1}, {4, 2}, {8, 4}, {4, 1},  // PACK
    {1, 1}, {2, 2}, {4, 4},          // FIRST_ELEMENT
    {1, 1}, {2, 2}, {4, 4},          // INTLV
};
static_assert(std::size(kPackings) == raw(StoreDist::DIST_INTLV_B32) + 1);

void copy_strided(std::byte* into, std::size_t into_stride, const std::byte* from,
                  std::size_t from_stride, std::size_t unit, std::size_t count) {
  const auto each = [&](auto bytes) {
    for (std::size_t index = 0; index < count; ++index) {
      std::memcpy(into + index * into_stride, from + index * from_stride, bytes);
    }
  };
  // Constant sizes let the copies be inlined.
  unit == 2   ? each(std::integral_constant<std::size_t, 2>{})
  : unit == 4 ? each(std::integral_constant<std::size_t, 4>{})
              : each(unit);
}

using Variables = RegisterPipeline::Registers;

Core& begin_load(std::uint32_t passes, Variables results, Variables operands = {}) {
  return begin_instruction(
      [&](RegisterPipeline& pipeline) { pipeline.load(passes, results, operands); });
}

Core& begin_store(std::uint32_t passes, Variables operands) {
  return begin_instruction([&](RegisterPipeline& pipeline) { pipeline.store(passes, operands); });
}

Core& aligned(Core& core, const char* name, std::uint64_t address,
              std::uint64_t bytes = kBlockBytes) {
  require_aligned(core, name, {Space::ub, address}, std::min(bytes, kBlockBytes));
  return core;
}

std::uint32_t passes_over(std::uint64_t bytes) {
  return static_cast<std::uint32_t>(ceil_div(bytes, kRepeatBytes));
}

std::uint32_t passes_over_strided(std::uint32_t stride, const MaskReg& mask) {
  std::array<std::uint64_t, kRepeatBlocks> addresses;
  std::size_t count = 0;
  for (std::uint64_t block = 0; block < kRepeatBlocks; ++block) {
    if (bits_in(mask).any_of(block * kBlockBytes, kBlockBytes)) {
      addresses[count++] = block * stride * kBlockBytes;
    }
  }
  return passes_over_blocks({addresses.data(), count});
}

// The unit works out the addresses of 32 lanes in a pass, while the last ones are served.
std::uint32_t passes_over_entries(std::uint64_t table, std::uint32_t entry_bytes,
                                  const LaneMask& active, std::uint32_t lanes, Register indices) {
  std::array<std::uint64_t, kMaxLanes> addresses;
  std::size_t count = 0;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    if (active[lane]) {
      addresses[count++] = table + element(indices, lane) * entry_bytes;
    }
  }
  return passes_over_words({addresses.data(), count}, entry_bytes) + (lanes - 1) / 32;
}

void load_into(Core& core, const void* target, void* into, std::uint64_t address,
               std::uint64_t bytes, ScalarAccess how = kLoosely) {
  if (settings().check) {
    core.state<PendingStores>().load(core, address, target);
  }
  core.load(into, LocalAddress{address}, bytes, how);
}

void store_from(Core& core, const void* source, std::uint64_t address, const void* from,
                std::uint64_t bytes) {
  if (settings().check) {
    core.state<PendingStores>().store(core, address, bytes, source);
  }
  core.store(LocalAddress{address}, from, bytes, kExactly);
}

void store_active(Core& core, const void* source, std::uint64_t address, const std::byte* from,
                  std::uint64_t lane_size, const LaneMask& active) {
  const std::uint32_t end = active.end();
  const bool one_run = active.is_leading();
  for (std::uint32_t first = active.first(); first < end; ++first) {
    std::uint32_t after = one_run ? end : first;
    while (after < end && active[after]) {
      ++after;
    }
    if (after != first) {
      store_from(core, source, address + first * lane_size, from + first * lane_size,
                 (after - first) * lane_size);
    }
    first = after;
  }
}

}  // namespace

void load(LoadDist how, std::uint64_t address, Register result, Register odd) {
  const Spread& spread = kSpreads[raw(how)];
  const std::uint32_t bytes = result.bytes / spread.places * spread.step;
  Core& core =
      aligned(begin_load(passes_over(bytes), {result.data, odd.data}), "LoadAlign", address, bytes);
  if (how == LoadDist::DIST_NORM) {
    load_into(core, result.data, result.data, address, bytes);
    return;
  }
  Row loaded;
  load_into(core, result.data, loaded.data(), address, bytes,
            bytes == spread.unit ? kExactly : kLoosely);
  const std::size_t units = result.bytes / spread.places / spread.unit;
  const std::size_t source_stride = std::size_t{spread.unit} * spread.step;
  if (units == 1) {
    copy_strided(elements_of(result), spread.unit, loaded.data(), 0, spread.unit, spread.places);
    return;
  }
  std::memset(result.data, 0, result.bytes);
  for (std::size_t place = 0; place < (spread.repeats ? spread.places : 1); ++place) {
    copy_strided(elements_of(result) + place * spread.unit,
                 std::size_t{spread.places} * spread.unit, loaded.data(), source_stride,
                 spread.unit, units);
  }
  if (odd.data != nullptr) {
    copy_strided(elements_of(odd), spread.unit, &loaded[spread.unit], source_stride, spread.unit,
                 units);
  }
}

void store(StoreDist how, std::uint64_t address, const MaskReg& mask, Register source,
           Register odd) {
  const auto [lane, kept] = how == StoreDist::DIST_NORM
                                ? Packing{bytes_of(source.type), bytes_of(source.type)}
                                : kPackings[raw(how)];
  const std::uint32_t lanes = source.bytes / lane;
  const bool first_only =
      how >= StoreDist::DIST_FIRST_ELEMENT_B8 && how <= StoreDist::DIST_FIRST_ELEMENT_B32;
  Core& core = begin_store(odd.data != nullptr ? 2 : passes_over(source.bytes),
                           {source.data, odd.data, &mask});
  aligned(core, "StoreAlign", address, first_only ? kept : kBlockBytes);
  Row packed;
  if (first_only) {
    store_from(core, source.data, address, source.data, kept);
  } else if (odd.data != nullptr) {
    copy_strided(packed.data(), std::size_t{2} * lane, elements_of(source), lane, lane, lanes);
    copy_strided(&packed[lane], std::size_t{2} * lane, elements_of(odd), lane, lane, lanes);
    store_from(core, source.data, address, packed.data(), std::size_t{2} * source.bytes);
  } else if (kept == lane) {
    store_active(core, source.data, address, elements_of(source), kept, active_lanes(mask, lanes));
  } else {
    copy_strided(packed.data(), kept, elements_of(source), lane, kept, lanes);
    store_active(core, source.data, address, packed.data(), kept, active_lanes(mask, lanes));
  }
}

void load_blocks(std::uint64_t address, std::uint32_t stride, const MaskReg& mask,
                 Register result) {
  Core& core = aligned(begin_load(passes_over_strided(stride, mask), {result.data}, {&mask}),
                       "LoadAlign", address);
  std::memset(result.data, 0, result.bytes);
  for (std::uint64_t block = 0; block < kRepeatBlocks; ++block) {
    if (bits_in(mask).any_of(block * kBlockBytes, kBlockBytes)) {
      load_into(core, result.data, elements_of(result) + block * kBlockBytes,
                address + block * stride * kBlockBytes, kBlockBytes);
    }
  }
}

void store_blocks(std::uint64_t address, std::uint32_t stride, const MaskReg& mask,
                  Register source) {
  Core& core = aligned(begin_store(passes_over_strided(stride, mask), {source.data, &mask}),
                       "StoreAlign", address);
  const std::uint32_t size = bytes_of(source.type);
  const std::uint32_t block_lanes = kBlockBytes / size;
  const LaneMask active = active_lanes(mask, kRepeatBytes / size);
  for (std::uint64_t block = 0; block < kRepeatBlocks; ++block) {
    store_active(core, source.data, address + block * stride * kBlockBytes,
                 elements_of(source) + block * kBlockBytes, size,
                 active.part(block * block_lanes, block_lanes));
  }
}

void load_mask(MaskDist how, std::uint64_t address, MaskReg& result) {
  const std::uint32_t bits = how == MaskDist::DIST_US   ? kMaxLanes / 2
                             : how == MaskDist::DIST_DS ? 2 * kMaxLanes
                                                        : kMaxLanes;
  std::array<std::uint8_t, 2 * sizeof result> loaded;
  load_into(aligned(begin_load(1, {&result}), "LoadAlign", address, bits / 8), &result,
            loaded.data(), address, bits / 8);
  result = as_register(LaneMask::where(kMaxLanes, [&](std::uint32_t bit) {
    const std::uint32_t from = bit * bits / kMaxLanes;
    return (loaded[from / 8] >> from % 8 & 1) != 0;
  }));
}

void store_mask(MaskDist how, std::uint64_t address, const MaskReg& source) {
  const std::uint32_t bits = how == MaskDist::DIST_PACK ? kMaxLanes / 2 : kMaxLanes;
  const LaneMask packed = active_lanes(source, bits);
  store_from(aligned(begin_store(1, {&source}), "StoreAlign", address, bits / 8), &source, address,
             &packed, bits / 8);
}

// Entries narrower than the lanes are extended with zeros.
void gather(std::uint64_t table, std::uint32_t entry_bytes, const MaskReg& mask, Register result,
            Register indices) {
  const std::uint32_t lanes = std::min(lanes_in(result), lanes_in(indices));
  const LaneMask active = active_lanes(mask, lanes);
  Core& core = begin_instruction([&](RegisterPipeline& pipeline) {
    pipeline.gather(passes_over_entries(table, entry_bytes, active, lanes, indices), {result.data},
                    {indices.data, &mask});
  });
  Row gathered{};
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    if (active[lane]) {
      load_into(core, result.data, &gathered[lane * (result.bytes / lanes)],
                table + element(indices, lane) * entry_bytes, entry_bytes);
    }
  }
  assign(result, gathered);
}

void gather_blocks(std::uint64_t table, const MaskReg& mask, Register result, Register offsets) {
  const LaneMask active = active_lanes(mask, lanes_in(offsets));
  std::array<std::uint64_t, kRepeatBlocks> addresses;
  std::size_t count = 0;
  Row gathered{};
  Core& core = Core::current();
  for (std::uint32_t block = 0; block < kRepeatBlocks; ++block) {
    if (active[block]) {
      const std::uint64_t address = addresses[count++] = table + element(offsets, block);
      load_into(aligned(core, "GatherB", address), result.data, &gathered[block * kBlockBytes],
                address, kBlockBytes);
    }
  }
  begin_load(passes_over_blocks({addresses.data(), count}), {result.data}, {offsets.data, &mask});
  assign(result, gathered);
}

void scatter(std::uint64_t table, const MaskReg& mask, Register source, Register indices) {
  const std::uint32_t lanes = std::min(lanes_in(source), lanes_in(indices));
  const std::uint32_t size = bytes_of(source.type);
  const LaneMask active = active_lanes(mask, lanes);
  Core& core = begin_instruction([&](RegisterPipeline& pipeline) {
    pipeline.scatter(passes_over_entries(table, size, active, lanes, indices),
                     {source.data, indices.data, &mask});
  });
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    if (active[lane]) {
      store_from(core, source.data, table + element(indices, lane) * size,
                 elements_of(source) + lane * (source.bytes / lanes), size);
    }
  }
  // The last of two lanes with one index has won, which a card does not promise.
  for (std::uint32_t lane = 0; core.has(Space::ub) && lane < lanes; ++lane) {
    if (active[lane] &&
        std::memcmp(core.buffer(Space::ub) + table + element(indices, lane) * size,
                    elements_of(source) + lane * (source.bytes / lanes), size) != 0) {
      core.report(FindingKind::api_misuse, Gravity::fault, [&] {
        return fmt::format("gives Scatter the index {} for several values; a card may keep any",
                           element(indices, lane));
      });
    }
  }
}

void load_unaligned(std::uint64_t address, const UnalignReg& buffer, Register result) {
  Core& core = begin_load(1, {result.data});
  if (buffer.held == 0 && address % kBlockBytes != 0) {
    core.report(FindingKind::api_misuse, Gravity::certain, [] {
      return std::string(
          "calls LoadUnAlign without LoadUnAlignPre, so on a card the first elements are "
          "arbitrary");
    });
  }
  load_into(core, result.data, result.data, address, result.bytes);
}

// Only whole blocks are complete: the rest waits in the buffer for the next store or the last call.
void store_unaligned(std::uint64_t address, UnalignReg& buffer, Register source,
                     std::uint64_t bytes) {
  Core& core = begin_store(1, {source.data});
  if (bytes > source.bytes) {
    core.fail(
        FindingKind::api_misuse,
        fmt::format("asks StoreUnAlign for {} bytes of a register of {}", bytes, source.bytes));
  }
  if (buffer.held != 0 && buffer.end != address) {
    core.report(FindingKind::api_misuse, Gravity::certain, [&] {
      return fmt::format(
          "calls StoreUnAlign for byte {} of UB while its register still holds the {} bytes before "
          "byte {}; StoreUnAlignPost writes them",
          address, buffer.held, buffer.end);
    });
    buffer.held = 0;
  }
  Row joined;
  std::memcpy(joined.data(), buffer.bytes, buffer.held);
  std::memcpy(&joined[buffer.held], source.data, bytes);
  const std::uint64_t start = address - buffer.held;
  const std::uint64_t end = address + bytes;
  const std::uint64_t complete = std::max(round_down(end, kBlockBytes), start) - start;
  if (complete != 0) {
    core.store(LocalAddress{start}, joined.data(), complete, kExactly);
  }
  buffer.held = static_cast<std::uint32_t>(end - start - complete);
  buffer.end = static_cast<std::uint32_t>(end);
  std::memcpy(buffer.bytes, &joined[complete], buffer.held);
}

void store_unaligned_mask(std::uint64_t address, UnalignReg& buffer, const MaskReg& source,
                          std::uint32_t lanes) {
  LaneMask packed = active_lanes(source, lanes);
  store_unaligned(address, buffer, {&packed, sizeof packed}, lanes / 8);
}

void store_squeezed(std::uint64_t address, UnalignReg& buffer, Register source, bool advances) {
  Core& core = Core::current();
  VectorUnit& unit = core.state<VectorUnit>();
  std::uint64_t& stored = unit[VectorOutcome::squeezed_bytes];
  if (stored == kLeftovers) {
    core.fail(
        FindingKind::uninitialized,
        "calls StoreUnAlign at the offset in the register AR, which ClearSpr has not cleared");
  }
  store_unaligned(address + stored, buffer, source, unit.last_squeezed_bytes);
  stored += advances ? unit.last_squeezed_bytes : 0;
}

void finish_unaligned(UnalignReg& buffer) {
  Core& core = begin_store(1, {});
  if (buffer.held != 0) {
    core.store(LocalAddress{buffer.end - buffer.held}, buffer.bytes, buffer.held, kExactly);
  }
  buffer.held = 0;
}

}  // namespace shmsim::ascendc::reg
