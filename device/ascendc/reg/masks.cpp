#include "device/ascendc/reg/registers.h"

namespace shmsim::ascendc::reg {
namespace {

using AscendC::Reg::MaskPattern;

// The bits of a word that count when each lane has `step` of them.
std::uint64_t lowest_bits(std::uint32_t step) {
  std::uint64_t bits = 1;
  for (std::uint32_t filled = step; filled < 64; filled *= 2) {
    bits |= bits << filled;
  }
  return bits;
}

LaneMask leading_bits(std::uint32_t step, std::uint32_t active) {
  const std::uint64_t word = lowest_bits(step);
  return LaneMask{{word, word, word, word}} & LaneMask::leading(std::uint64_t{active} * step);
}

void begin_making(const MaskReg& mask) {
  begin_instruction([&](RegisterPipeline& pipeline) { pipeline.make_mask(&mask); });
}

}  // namespace

LaneMask active_lanes(const MaskReg& mask, std::uint32_t lanes) {
  const std::uint32_t step = kMaxLanes / lanes;
  const LaneMask all = leading_bits(step, lanes);
  const LaneMask bits = bits_in(mask) & all;
  if (bits == all) {
    return LaneMask::leading(lanes);
  }
  const std::uint32_t end = (bits.end() + step - 1) / step;
  if (bits == leading_bits(step, end)) {
    return LaneMask::leading(end);
  }
  return LaneMask::where(lanes, [&](std::uint32_t lane) { return bits[lane * step]; });
}

MaskReg mask_of(const LaneMask& active, std::uint32_t lanes) {
  const std::uint32_t step = kMaxLanes / lanes;
  return as_register(LaneMask::where(
      kMaxLanes, [&](std::uint32_t bit) { return bit % step == 0 && active[bit / step]; }));
}

void make_leading_mask(MaskReg& result, std::uint32_t lanes, std::uint32_t active) {
  begin_making(result);
  result = as_register(leading_bits(kMaxLanes / lanes, active));
}

void make_mask(MaskReg& result, std::uint32_t lanes, MaskPattern pattern) {
  if (pattern == MaskPattern::M3 || pattern == MaskPattern::M4) {
    begin_making(result);
    const std::uint32_t period = pattern == MaskPattern::M3 ? 3 : 4;
    result = mask_of(LaneMask::where(lanes, [&](std::uint32_t lane) { return lane % period == 0; }),
                     lanes);
    return;
  }
  const std::uint32_t leading[] = {lanes, 1,   2, 3, 4,         8,         16, 32,
                                   64,    128, 0, 0, lanes / 2, lanes / 4, 0};
  make_leading_mask(result, lanes, leading[raw(pattern)]);
}

void combine_masks(MaskLogic logic, MaskReg& result, const MaskReg& first, const MaskReg& second,
                   const MaskReg& mask) {
  begin_computing({&result}, {&first, &second, &mask});
  for (std::size_t word = 0; word < std::size(result.words); ++word) {
    const std::uint64_t a = first.words[word];
    const std::uint64_t b = second.words[word];
    const std::uint64_t on = mask.words[word];
    const std::uint64_t by_logic[] = {a & b & on, (a | b) & on, (a ^ b) & on, (a & on) | (b & ~on)};
    result.words[word] = by_logic[raw(logic)];
  }
}

void spread_mask(MaskReg& result, std::uint32_t lanes, const std::uint64_t* bits) {
  LaneMask given = begin_computing({&result}, {}).state<VectorModes>().mask();
  if (bits != nullptr) {
    std::memcpy(given.words.data(), bits, lanes / 8);
  }
  result = as_register(LaneMask::where(
      kMaxLanes, [&](std::uint32_t bit) { return given[bit * lanes / kMaxLanes]; }));
}

void interleave_masks(bool undo, std::uint32_t lanes, MaskReg& low, MaskReg& high,
                      const MaskReg& first, const MaskReg& second) {
  begin_computing({&low, &high}, {&first, &second});
  const std::uint32_t step = kMaxLanes / lanes;
  const LaneMask sources[] = {bits_in(first), bits_in(second)};
  const auto half = [&](std::uint32_t which) {
    return as_register(LaneMask::where(kMaxLanes, [&](std::uint32_t bit) {
      const std::uint32_t from = interleaved_from(undo, which * lanes + bit / step, lanes);
      return sources[from / lanes][from % lanes * step + bit % step];
    }));
  };
  low = half(0);
  high = half(1);
}

void repack_mask(bool unpacks, bool upper_half, MaskReg& result, const MaskReg& source) {
  begin_computing({&result}, {&source});
  constexpr std::uint32_t kHalf = kMaxLanes / 2;
  const LaneMask bits = bits_in(source);
  result = as_register(LaneMask::where(kMaxLanes, [&](std::uint32_t bit) {
    return unpacks ? bit % 2 == 0 && bits[bit / 2 + (upper_half ? kHalf : 0)]
                   : (bit >= kHalf) == upper_half && bits[bit % kHalf * 2];
  }));
}

}  // namespace shmsim::ascendc::reg
