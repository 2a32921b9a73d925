// The element-wise walker: each result comes from the same lane of the operands.
#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/numbers/scale_word.h"
#include "device/ascendc/vector/overlap.h"
#include "device/ascendc/vector/scratch.h"
#include "device/ascendc/vector/walk.h"
#include "device/workers/workers.h"
#include "shmsim/ascendc/chip_table/vector.h"

namespace shmsim::ascendc {
namespace {

// Fewer are too quick even to be timed.
constexpr std::uint64_t kLeastSharedElements = 2048;

struct Computation {
  // Whether the repeats can be run together, straight on UB.
  bool runs_in_bulk() const {
    const auto allows = [this](const Source& source) {
      const Stream& from = source.stream;
      const bool apart = from.start >= result.start + result.bytes_of(walk.span()) ||
                         result.start >= from.start + from.bytes_of(walk.span());
      const bool in_place =
          from.start == result.start && bits_of(from.type) == bits_of(result.type);
      return !source.is_tensor() || (from.is_dense(walk) && (apart || in_place));
    };
    return walk.is_unbroken() && result.is_dense(walk) && allows(first) && allows(second);
  }

  void run_in_bulk(std::byte* ub) const {
    const std::uint64_t count = walk.span();
    const bool unary = second.kind == Vector::Kind::none;
    std::uint64_t piece = count;
    Row scalar;
    if (const Source& other = first.is_tensor() ? second : first;
        other.kind > Vector::Kind::tensor) {
      piece = std::min<std::uint64_t>(count, sizeof scalar / bytes_of(other.stream.type));
      other.read(ub, 0, static_cast<std::uint32_t>(piece), scalar);
    }
    const auto run = [&](std::uint64_t done, std::uint64_t end) {
      for (; done < end; done += piece) {
        const auto at = [&](const Source& source) {
          return source.is_tensor() ? ub + source.stream.start + source.stream.bytes_of(done)
                                    : scalar.data();
        };
        apply(arithmetic, ub + result.start + result.bytes_of(done), at(first),
              at(unary ? first : second), std::min(piece, end - done));
      }
    };
    count < kLeastSharedElements || arithmetic.is_bound_by_memory()
        ? run(0, count)
        : the<Workers>().share(count, kMaxLanes, run);
  }

  void run_by_repeat(std::byte* ub) const {
    Row a;
    Row b;
    Row d;
    for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
      const LaneMask& mask = walk.mask_of(repeat);
      const std::uint32_t lanes = mask.end();
      first.read(ub, repeat, lanes, a);
      second.read(ub, repeat, lanes, b);
      if (arithmetic.reads_result()) {
        result.read(ub, repeat, lanes, d.data());
      }
      apply(arithmetic, d.data(), a.data(), second.kind == Vector::Kind::none ? a.data() : b.data(),
            lanes);
      result.write(ub, repeat, mask, d.data());
    }
  }

  void operator()(Port& port) const {
    std::byte* ub = port.local(Space::ub);
    scratch.spoil(ub);
    runs_in_bulk() ? run_in_bulk(ub) : run_by_repeat(ub);
  }

  Arithmetic arithmetic;
  Walk walk;
  Stream result;
  Source first;
  Source second;
  Scratch scratch{};
};

// What Cast comes to between two types.
Formula formula_of_cast(Core& core, const Formula& cast, ElementType to, ElementType from) {
  using namespace chip_table;
  require(core, Cast, {only(from), only(to), mode(cast.rounding)});
  if (to == ElementType::float16 && from == ElementType::int32) {
    return {cast.name, ElementOp::copy, kDequantizes};
  }
  const bool rounds = to == from && is_floating(to);
  return {cast.name, rounds ? ElementOp::round_to_integer : ElementOp::copy, 0, cast.rounding};
}

// The calls that may gather their repeats into the second source.
bool can_accumulate(const Arithmetic& arithmetic) {
  using enum ElementType;
  return arithmetic.op >= ElementOp::add && arithmetic.op <= ElementOp::minimum &&
         arithmetic.result == arithmetic.first &&
         (arithmetic.first == float16 || arithmetic.first == int32 || arithmetic.first == float32);
}

// One lane of CastDequant.
std::byte requantized(long double value, std::uint64_t bits) {
  const ScaleWord word{bits & ~ScaleWord::kLowMantissa};
  return word.to_byte(static_cast<double>(value) * word.scale());
}

}  // namespace

void compute(const Formula& given, const Repeats& repeats, const Vector& result,
             const Vector& first, const Vector& second) {
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const char* name = given.name;
  const Walk walk =
      walk_of(*core, name, repeats, std::max(bits_of(result.type), bits_of(first.type)));
  if (walk.repeats == 0) {
    return;
  }
  const Formula formula =
      given.op == ElementOp::cast ? formula_of_cast(*core, given, result.type, first.type) : given;
  Computation computation{
      arithmetic_of(*core, formula, result.type, first.type,
                    second.kind == Vector::Kind::none ? first.type : second.type),
      walk, stream_of(*core, name, result, repeats, walk),
      Source(*core, name, first, repeats, walk), Source(*core, name, second, repeats, walk)};
  // Kernels that pass on cards show this of Axpy. Nothing shows it of the other fused steps.
  computation.arithmetic.rounds_product =
      formula.op == ElementOp::add_product && second.kind != Vector::Kind::tensor &&
      result.type == first.type && computation.arithmetic.product_overflows;
  // The slow operations take as many elements in a cycle whatever their width.
  const WorkKind work = work_of(formula.op);
  const std::uint64_t passes =
      work == WorkKind::vector_slow ? ceil_div(walk.lanes, kRepeatBytes / 4) : 1;
  Operation operation = vector_operation(name, work, passes * walk.repeats);
  computation.first.announce(operation, walk);
  computation.second.announce(operation, walk);
  computation.result.announce(
      operation, computation.arithmetic.reads_result() ? AccessMode::update : AccessMode::write,
      walk);
  check_result(*core, operation, result);
  check_blocks_apart(*core, name, walk, computation.result);
  if (computation.arithmetic.reads_result() && result.type != first.type) {
    check_operands_apart(*core, operation);
  } else if (!result_lies_clear(operation)) {
    check_overlap(*core, name, walk, computation.result, computation.first);
    check_overlap(*core, name, walk, computation.result, computation.second,
                  can_accumulate(computation.arithmetic));
  }
  if (formula.flags & kDequantizes && formula.op == ElementOp::add) {
    computation.scratch = Scratch::reserved(*core, operation, walk.span() * sizeof(std::int32_t));
  }
  core->issue(operation, computation);
}

void copy_repeats(const Repeats& repeats, const Vector& result, const Vector& source) {
  constexpr Formula kCopy{"Copy", ElementOp::copy};
  if (!Core::current().state<VectorModes>().counts()) {
    return compute(kCopy, repeats, result, source);
  }
  for (std::uint64_t repeat = 0; repeat < repeats.times; ++repeat) {
    const auto row_of = [repeat](Vector tensor) {
      tensor.at.address += repeat * tensor.repeat_stride * kBlockBytes;
      tensor.repeat_stride = kRepeatBlocks * tensor.block_stride;
      return tensor;
    };
    compute(kCopy, repeats, row_of(result), row_of(source));
  }
}

void number_elements(const Repeats& repeats, const Vector& result, const Vector& first) {
  constexpr const char* kName = "CreateVecIndex";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const Walk walk = walk_of(*core, kName, repeats, bits_of(result.type));
  const Stream into = stream_of(*core, kName, result, repeats, walk);
  Operation operation = vector_operation(kName, WorkKind::vector_simple, walk.repeats);
  into.announce(operation, AccessMode::write, walk);
  check_result(*core, operation, result);
  const Overflow overflow = overflow_in_arithmetic(*core, into.type);
  core->issue(operation, [walk, into, overflow, start = first.at.address](Port& port) {
    Row row;
    for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
      number(into.type, overflow, row.data(), start, std::uint64_t{repeat} * walk.lanes,
             walk.lanes);
      into.write(port.local(Space::ub), repeat, walk.mask_of(repeat), row.data());
    }
  });
}

void requantize(const Repeats& repeats, const Vector& result, const Vector& source, bool per_lane,
                bool upper_half) {
  constexpr const char* kName = "CastDequant";
  constexpr std::uint32_t kBlockLanes = 16;
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const Walk walk = walk_of(*core, kName, repeats, bits_of(source.type));
  const Stream from = stream_of(*core, kName, source);
  Stream into = stream_of(*core, kName, result);
  into.block_bytes = kBlockLanes;
  into.start += upper_half ? kBlockLanes : 0;
  const std::uint64_t word = dequantization_for(*core, kName);
  const std::uint64_t table = (word & 0x3FFF) * kBlockBytes;
  Operation operation = vector_operation(kName, WorkKind::vector_simple, walk.repeats);
  operation.reads(Space::ub, Extent::contiguous(table, per_lane ? kBlockLanes * sizeof word : 0));
  from.announce(operation, AccessMode::read, walk);
  into.announce(operation, AccessMode::write, walk);
  core->issue(operation, [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Row row;
    for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
      const LaneMask& mask = walk.mask_of(repeat);
      from.read(ub, repeat, mask.end(), row.data());
      for (std::uint32_t lane = 0; lane < mask.end(); ++lane) {
        row[lane] = requantized(
            value_of(from.type, load_element(from.type, row.data(), lane)),
            per_lane ? load_element(ElementType::uint64, ub + table, lane % kBlockLanes) : word);
      }
      into.write(ub, repeat, mask, row.data());
    }
  });
}

void fill_global(const char* name, const Operand& result, const Vector& value,
                 std::uint64_t count) {
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const GmRange range{GmAddress{result.address}, count * bytes_of(value.type)};
  Operation operation(name, Pipe::mte3);
  operation.via_tensor = true;
  core->order(Pipe::vector, Pipe::mte3);
  core->issue(operation.writes(range), [range, value](Port& port) {
    Row row;
    fill(value.type, row.data(), value.at.address, sizeof row / bytes_of(value.type));
    for (std::uint64_t done = 0; done < range.bytes; done += sizeof row) {
      port.write(range.start + done, row.data(), std::min(sizeof row, range.bytes - done));
    }
  });
}

}  // namespace shmsim::ascendc
