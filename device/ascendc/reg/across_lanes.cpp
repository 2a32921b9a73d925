// Register operations whose results come from other lanes: reductions, counts and permutations.
#include <numeric>

#include "device/ascendc/reg/registers.h"

namespace shmsim::ascendc::reg {
namespace {

// The lanes of a result that is built apart, since it may be an operand too.
template <typename BitsOf>
Row lanes_from(const Register& result, BitsOf bits_of_lane) {
  Row row;
  for (std::uint32_t lane = 0; lane < lanes_in(result); ++lane) {
    store_element(result.type, row.data(), lane, bits_of_lane(lane));
  }
  return row;
}

}  // namespace

void reduce(const Reduction& reduction, const MaskReg& mask, Register result, Register source) {
  using Scope = Reduction::Scope;
  Core& core = begin_computing({result.data}, {source.data, &mask}, WorkKind::vector_reduce);
  const std::uint32_t lanes = lanes_in(source);
  const std::uint32_t group = reduction.scope == Scope::pair ? 2
                              : reduction.scope == Scope::block
                                  ? kBlockBytes / bytes_of(source.type)
                                  : lanes;
  const LaneMask active = active_lanes(mask, lanes);
  const Overflow overflow = overflow_in_arithmetic(core, result.type);
  Row results{};
  if (reduction.kind == AscendC::ReduceType::SUM) {
    Row terms{};
    copy_lanes(source.type, terms.data(), elements_of(source), active);
    Row sums = terms;
    if (result.type != source.type) {
      convert({result.type, source.type}, sums.data(), terms.data(), lanes);
    }
    sum_groups(result.type, overflow, sums.data(), lanes, group);
    copy_lanes(result.type, results.data(), sums.data(), LaneMask::leading(lanes / group));
  } else {
    for (std::uint32_t first = 0; first < lanes; first += group) {
      const Extreme found = find_extreme(reduction.kind, overflow, source.type, elements_of(source),
                                         active, first, group);
      store_element(result.type, results.data(), first / group, found.bits);
      if (group == lanes) {
        store_element(result.type, results.data(), 1, found.index);
      }
    }
  }
  assign(result, results);
}

void count_values(bool upper_half, bool cumulative, const MaskReg& mask, Register counts,
                  Register source) {
  begin_computing({counts.data}, {counts.data, source.data, &mask}, WorkKind::vector_reduce);
  const LaneMask active = bits_in(mask);
  std::array<std::uint32_t, 256> bins{};
  for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane) {
    bins[std::to_integer<std::size_t>(elements_of(source)[lane])] += active[lane];
  }
  if (cumulative) {
    std::partial_sum(bins.begin(), bins.end(), bins.begin());
  }
  const std::uint32_t first = upper_half ? bins.size() / 2 : 0;
  assign(counts, lanes_from(counts, [&](std::uint32_t lane) {
           return element(counts, lane) + bins.at(first + lane);
         }));
}

void count_lanes_before(const MaskReg& mask, Register result) {
  begin_computing({result.data}, {&mask}, WorkKind::vector_reduce);
  const LaneMask active = active_lanes(mask, lanes_in(result));
  assign(result, lanes_from(result, [&](std::uint32_t lane) {
           return (active & LaneMask::leading(lane)).count();
         }));
}

void number_lanes(bool descending, Register result, Register lowest) {
  Core& core = begin_computing({result.data}, {});
  const std::uint32_t lanes = lanes_in(result);
  number(result.type, overflow_in_arithmetic(core, result.type), elements_of(result),
         element(lowest, 0), 0, lanes);
  if (descending) {
    assign(result, lanes_from(result, [&](std::uint32_t lane) {
             return element(result, lanes - 1 - lane);
           }));
  }
}

void interleave(bool undo, Register low, Register high, Register first, Register second) {
  begin_computing({low.data, high.data}, {first.data, second.data});
  const std::uint32_t lanes = lanes_in(low);
  const auto half = [&](std::uint32_t which) {
    return lanes_from(low, [&](std::uint32_t lane) {
      const std::uint32_t from = interleaved_from(undo, which * lanes + lane, lanes);
      return element(from < lanes ? first : second, from % lanes);
    });
  };
  const Row halves[] = {half(0), half(1)};
  assign(low, halves[0]);
  assign(high, halves[1]);
}

void repack(bool upper_half, Register result, Register source) {
  begin_computing({result.data}, {source.data});
  const bool packs = bits_of(result.type) < bits_of(source.type);
  const std::uint32_t moved = lanes_in(packs ? source : result);
  const std::uint32_t first = upper_half ? lanes_in(packs ? result : source) - moved : 0;
  assign(result, lanes_from(result, [&](std::uint32_t lane) {
           if (packs) {
             return lane - first < moved ? element(source, lane - first) : 0;
           }
           const std::uint64_t bits = element(source, first + lane);
           return is_signed_integer(source.type) ? Conversion{result.type, source.type}(bits)
                                                 : bits;
         }));
}

void squeeze(bool noted, const MaskReg& mask, Register result, Register source) {
  Core& core = begin_computing({result.data}, {source.data, &mask}, WorkKind::vector_reduce);
  const LaneMask active = active_lanes(mask, lanes_in(source));
  Row kept{};
  std::uint32_t count = 0;
  for (std::uint32_t lane = 0; lane < lanes_in(source); ++lane) {
    if (active[lane]) {
      store_element(source.type, kept.data(), count++, element(source, lane));
    }
  }
  assign(result, kept);
  if (noted) {
    core.state<VectorUnit>().last_squeezed_bytes = count * bytes_of(source.type);
  }
}

void permute(Register result, Register source, Register indices) {
  begin_computing({result.data}, {source.data, indices.data});
  assign(result, lanes_from(result, [&](std::uint32_t lane) {
           return element(source, element(indices, lane) % lanes_in(source));
         }));
}

}  // namespace shmsim::ascendc::reg
