// The reducer. Sums are pairwise trees that round at every level, as on the cards.
#include <cstring>
#include <vector>

#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/vector/scratch.h"
#include "device/ascendc/vector/walk.h"
#include "shmsim/ascendc/chip_table/vector.h"

namespace shmsim::ascendc {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;
using Scope = Reduction::Scope;

// How a sum over several repeats is put together.
enum class Joining : std::uint8_t {
  in_order,    // The repeats' sums, one after another.
  as_tree,     // The repeats' sums, pairwise.
  lane_first,  // The repeats lane by lane, then the lanes.
};

// The source of a reduction.
struct Terms {
  // Inactive lanes are 0.
  void read(const std::byte* ub, std::uint32_t repeat, Row& into) const {
    const LaneMask& mask = walk.mask_of(repeat);
    Row all;
    stream.read(ub, repeat, mask.end(), all.data());
    std::memset(into.data(), 0, kRepeatBytes);
    copy_lanes(stream.type, into.data(), all.data(), mask);
    if (sum_type != stream.type) {
      all = into;
      convert({sum_type, stream.type}, into.data(), all.data(), walk.lanes);
    }
  }

  void add(std::byte* sums, const std::byte* more, std::uint32_t count) const {
    apply({.op = ElementOp::add,
           .result = sum_type,
           .first = sum_type,
           .second = sum_type,
           .overflow = overflow},
          sums, sums, more, count);
  }

  std::uint64_t sum(const std::byte* ub, Joining joining) const {
    Row total{};
    Row row;
    std::vector<std::uint64_t> sums;
    for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
      read(ub, repeat, row);
      if (joining == Joining::lane_first && repeat == 0) {
        total = row;
      } else if (joining == Joining::lane_first) {
        add(total.data(), row.data(), walk.lanes);
      } else {
        sums.push_back(sum_lanes(row));
      }
    }
    if (joining == Joining::lane_first) {
      return sum_lanes(total);
    }
    const std::size_t count = sums.size();
    const auto add_sum = [&](std::size_t into, std::size_t from) {
      add(reinterpret_cast<std::byte*>(&sums[into]), reinterpret_cast<std::byte*>(&sums[from]), 1);
    };
    for (std::size_t next = 1; joining == Joining::in_order && next < count; ++next) {
      add_sum(0, next);
    }
    for (std::size_t gap = 1; joining == Joining::as_tree && gap < count; gap *= 2) {
      for (std::size_t left = 0; left + gap < count; left += 2 * gap) {
        add_sum(left, left + gap);
      }
    }
    return sums.front();
  }

  std::uint64_t sum_lanes(Row& row) const {
    sum_groups(sum_type, overflow, row.data(), walk.lanes, walk.lanes);
    return load_element(sum_type, row.data(), 0);
  }

  // Keeps the better of a repeat's extreme and the one so far, with its index in the whole source.
  void join(ReduceType kind, Extreme& best, Extreme found, std::uint32_t repeat) const {
    if (repeat == 0 ||
        beats(kind, value_of(stream.type, found.bits), value_of(stream.type, best.bits))) {
      const std::uint64_t offset = stream.address_of(repeat, found.index) - stream.start;
      best = {found.bits, static_cast<std::uint32_t>(offset / stream.bytes_of(1))};
    }
  }

  Walk walk;
  Stream stream;
  ElementType sum_type;
  Overflow overflow;
};

// How one extreme is written.
struct Layout {
  std::uint32_t elements() const {
    if (order == ReduceOrder::ORDER_ONLY_INDEX) {
      return std::max(4 / bytes_of(type), 1U);
    }
    return order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2;
  }

  void store(std::byte* into, const Extreme& extreme) const {
    if (order == ReduceOrder::ORDER_ONLY_INDEX) {
      store_element(ElementType::uint32, into, 0, extreme.index);
      return;
    }
    const bool index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
    store_element(type, into, index_first, extreme.bits);
    if (order != ReduceOrder::ORDER_ONLY_VALUE) {
      store_element(type, into, !index_first, extreme.index);
    }
  }

  ElementType type;
  ReduceOrder order;
};

void remember(VectorUnit& unit, const Extreme& extreme) {
  unit[VectorOutcome::extreme] = extreme.bits;
  unit[VectorOutcome::extreme_index] = extreme.index;
}

bool is_counted(const Repeats& repeats) {
  return repeats.mask == Repeats::Mask::count || repeats.mask == Repeats::Mask::current;
}

Joining joining_of(Core& core, const Repeats& repeats, const Terms& terms) {
  const bool counted = is_counted(repeats);
  if (arch_of(core) != abi::Arch::dav_3510) {
    return counted && arch_of(core) == abi::Arch::dav_2201 ? Joining::in_order : Joining::as_tree;
  }
  const bool is_short = counted && terms.stream.bytes_of(terms.walk.span()) <= 4 * kRepeatBytes;
  return is_short ? Joining::lane_first : Joining::as_tree;
}

// Before dav-3510, each repeat leaves its result in the scratch tensor; an extreme has an index.
std::uint64_t scratch_bytes(Core& core, ReduceType kind, Joining joining, const Terms& terms) {
  if (arch_of(core) == abi::Arch::dav_3510 ||
      (kind == ReduceType::SUM && joining == Joining::in_order)) {
    return 0;
  }
  return terms.stream.bytes_of(std::uint64_t{terms.walk.repeats} *
                               (kind == ReduceType::SUM ? 1 : 2));
}

// The registers keep only the sum of a count, and not the index of an extreme.
void reduce_all(Core& core, Operation& operation, ReduceType kind, const Repeats& repeats,
                const Terms& terms, const Layout& layout, std::uint64_t start,
                const Operand& scratch_tensor) {
  const Joining joining = joining_of(core, repeats, terms);
  operation.writes(Space::ub, Extent::contiguous(
                                  start, layout.elements() * std::uint64_t{bytes_of(layout.type)}));
  const Scratch scratch =
      Scratch::given(core, operation, scratch_tensor, scratch_bytes(core, kind, joining, terms));
  core.issue(operation, [=, &unit = core.state<VectorUnit>()](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Extreme best{};
    if (kind == ReduceType::SUM) {
      best.bits = terms.sum(ub, joining);
      unit[VectorOutcome::sum] = is_counted(repeats) ? best.bits : kLeftovers;
    } else {
      Row row;
      for (std::uint32_t repeat = 0; repeat < terms.walk.repeats; ++repeat) {
        terms.read(ub, repeat, row);
        terms.join(kind, best,
                   find_extreme(kind, terms.overflow, layout.type, row.data(),
                                terms.walk.mask_of(repeat), 0, terms.walk.lanes),
                   repeat);
      }
      remember(unit, {best.bits, static_cast<std::uint32_t>(kLeftovers)});
    }
    scratch.spoil(ub);
    layout.store(ub + start, best);
  });
}

// On dav-2201 the scalar unit fetches the sum of a count from a register and stores it, between
// flags of the call's own.
void pass_through_scalar_unit(Core& core) {
  core.order(Pipe::vector, Pipe::scalar);
  core.order(Pipe::scalar, Pipe::vector);
  core.order(Pipe::scalar, Pipe::mte3);
}

// Reduces each group of lanes in each repeat. Before dav-3510, an empty group writes nothing.
void reduce_groups(Core& core, Operation& operation, ReduceType kind, std::uint32_t group,
                   const Terms& terms, const Layout& layout, std::uint64_t start,
                   std::uint32_t repeat_stride) {
  const std::uint32_t each = layout.elements();
  const std::uint32_t results = terms.walk.lanes / group * each;
  const auto written = [&, all = arch_of(core) == abi::Arch::dav_3510](const LaneMask& mask) {
    return LaneMask::where(results, [&](std::uint32_t lane) {
      return all || mask.any_of(lane / each * group, group);
    });
  };
  const Walk out{results, terms.walk.repeats, written(terms.walk.mask),
                 written(terms.walk.last_mask)};
  const Stream into = Stream::packed(
      start, layout.type, std::uint64_t{repeat_stride} * results * bytes_of(layout.type));
  into.announce(operation, AccessMode::write, out);
  core.issue(operation, [=, &unit = core.state<VectorUnit>()](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Row row;
    Row extremes;
    Extreme best{};
    for (std::uint32_t repeat = 0; repeat < out.repeats; ++repeat) {
      terms.read(ub, repeat, row);
      if (kind == ReduceType::SUM) {
        sum_groups(layout.type, terms.overflow, row.data(), terms.walk.lanes, group);
        into.write(ub, repeat, out.mask_of(repeat), row.data());
        continue;
      }
      Extreme found{};
      for (std::uint32_t first = 0; first < terms.walk.lanes; first += group) {
        found = find_extreme(kind, terms.overflow, layout.type, row.data(),
                             terms.walk.mask_of(repeat), first, group);
        layout.store(&extremes[into.bytes_of(first / group)], found);
      }
      into.write(ub, repeat, out.mask_of(repeat), extremes.data());
      if (group == terms.walk.lanes) {
        terms.join(kind, best, found, repeat);
        remember(unit, best);
      }
    }
  });
}

}  // namespace

void reduce(const Reduction& reduction, const Repeats& repeats, const Vector& result,
            const Vector& source) {
  reduce_with_scratch(reduction, repeats, result, source, {});
}

void reduce_with_scratch(const Reduction& reduction, const Repeats& repeats, const Vector& result,
                         const Vector& source, Operand scratch) {
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const auto [name, kind, scope, order] = reduction;
  const Walk walk = walk_of(*core, name, repeats, bits_of(source.type));
  if (walk.repeats == 0) {
    return;
  }
  if (kind != ReduceType::SUM && scope == Scope::repeat && order >= ReduceOrder::ORDER_ONLY_VALUE) {
    chip_table::require(*core, chip_table::ValueOrIndexAlone);
  }
  const Terms terms{walk, stream_of(*core, name, source, repeats, walk), result.type,
                    overflow_in_arithmetic(*core, result.type)};
  const Layout layout{result.type, kind == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order};
  const std::uint32_t group = scope == Scope::pair    ? 2
                              : scope == Scope::block ? walk.lanes / 8
                                                      : walk.lanes;
  const std::uint64_t yield =
      std::uint64_t{walk.lanes} / group * layout.elements() * bytes_of(result.type);
  const std::uint64_t start =
      address_of(*core, name, result,
                 scope == Scope::all ? bytes_of(result.type) : std::min(yield, kBlockBytes));
  Operation operation = vector_operation(name, WorkKind::vector_reduce, walk.repeats);
  terms.stream.announce(operation, AccessMode::read, walk);
  if (scope == Scope::all) {
    reduce_all(*core, operation, kind, repeats, terms, layout, start, scratch);
    if (kind == ReduceType::SUM && joining_of(*core, repeats, terms) == Joining::in_order) {
      pass_through_scalar_unit(*core);
    }
  } else {
    reduce_groups(*core, operation, kind, group, terms, layout, start, result.repeat_stride);
  }
}

void sum_rows(const Vector& result, const Vector& source, std::uint32_t rows, std::uint32_t pitch,
              std::uint32_t columns) {
  constexpr const char* kName = "Sum";
  Core* core = vector_core();
  if (core == nullptr || columns == 0) {
    return;
  }
  const ElementType type = source.type;
  const Walk walk = walk_of(*core, kName, {Repeats::Mask::count, 1, columns}, bits_of(type));
  const Terms first_row{walk, stream_of(*core, kName, source), type,
                        overflow_in_arithmetic(*core, type)};
  const std::uint64_t row_stride = first_row.stream.bytes_of(pitch);
  require_aligned(*core, kName, {Space::ub, first_row.stream.start + (rows > 1 ? row_stride : 0)});
  const std::uint64_t start = address_of(*core, kName, result);
  Operation operation =
      vector_operation(kName, WorkKind::vector_reduce, std::uint64_t{rows} * walk.repeats);
  operation.reads(Space::ub, rows_of(first_row.stream.start, first_row.stream.bytes_of(columns),
                                     rows, row_stride));
  operation.writes(Space::ub, Extent::contiguous(start, first_row.stream.bytes_of(rows)));
  core->issue(operation, [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Terms terms = first_row;
    for (std::uint32_t row = 0; row < rows; ++row, terms.stream.start += row_stride) {
      store_element(type, ub + start, row, terms.sum(ub, Joining::as_tree));
    }
  });
}

}  // namespace shmsim::ascendc
