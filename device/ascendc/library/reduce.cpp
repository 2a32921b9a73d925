// Reductions along an axis, and running sums.
#include <algorithm>
#include <cmath>

#include "device/ascendc/library/routine.h"
#include "device/ascendc/vector/elements.h"

namespace shmsim::ascendc::library {
namespace {

long double folded(Fold fold, long double so_far, long double next) {
  switch (fold) {
    case Fold::Sum:
    case Fold::Mean:
      return so_far + next;
    case Fold::Prod:
      return so_far * next;
    case Fold::Max:
    case Fold::Any:
      return beats(AscendC::ReduceType::MAX, next, so_far) ? next : so_far;
    default:
      return beats(AscendC::ReduceType::MIN, next, so_far) ? next : so_far;
  }
}

}  // namespace

void fold(const Call& call, const Folding& job, const Vector& result, const Vector& source) {
  Routine routine(call);
  const Rows& rows = job.rows;
  if (!routine || rows.count == 0 || rows.columns == 0) {
    return;
  }
  if (!routine.has_registers()) {
    routine.require_rows(rows, source.type);
  }
  const std::uint32_t count = job.of_columns ? rows.columns : rows.count;
  const std::uint32_t length = job.of_columns ? rows.count : rows.columns;
  const Tile x = routine.reads(source, rows);
  // Whole rows are reduced element by element, so their results need not start at a block.
  const Tile out = routine.writes(result, line_of(count),
                                  job.of_columns ? kBlockBytes : bits_of(result.type) / 8);
  // One instruction does it for two rows, or for a row that fits a repeat.
  const bool has_partials = job.of_columns ? length > 2 : x.bytes_of(length) > kRepeatBytes;
  const Effort effort{job.of_columns ? 2U : 4U, x.bytes_of(x.size()),
                      job.needs_scratch && has_partials ? kOneBlock : ScratchNeed{}};
  routine.run(effort, [=](std::byte* ub) {
    const std::vector<long double> values = x.values(ub);
    const std::size_t step = job.of_columns ? count : 1;
    std::vector<long double> results(count);
    for (std::size_t line = 0; line < count; ++line) {
      const std::size_t first = job.of_columns ? line : line * length;
      long double value = values[first];
      for (std::size_t index = 1; index < length; ++index) {
        value = folded(job.fold, value, values[first + index * step]);
      }
      if (job.fold == Fold::Mean) {
        const std::uint64_t sum =
            round_to(job.sum_type, value, Rounding::nearest_even, out.overflow);
        value = value_of(job.sum_type, sum) / length;
      }
      results[line] = value;
    }
    out.store(ub, results);
  });
}

void sum_xors(const Call& call, const Vector& result, const Vector& first, const Vector& second,
              std::uint32_t count) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  const Tile a = routine.reads(first, line_of(count));
  const Tile b = routine.reads(second, line_of(count));
  Tile out = routine.writes(result, line_of(1));
  out.overflow = Overflow::saturate;
  routine.run({9, a.bytes_of(count), kOneBlock}, [=](std::byte* ub) {
    const std::vector<std::uint64_t> x = a.bits(ub);
    const std::vector<std::uint64_t> y = b.bits(ub);
    long double sum[1] = {};
    for (std::size_t index = 0; index < count; ++index) {
      sum[0] += value_of(a.type, x[index] ^ y[index]);
    }
    out.store(ub, sum);
  });
}

// The sums are floats, in the documented order.
void accumulate(const Call& call, const Rows& rows, bool along_rows, const Vector& result,
                const Vector& last_row, const Vector& source) {
  Routine routine(call);
  if (!routine || rows.count == 0) {
    return;
  }
  routine.require_rows(rows, source.type);
  const Tile x = routine.reads(source, rows);
  const Tile out = routine.writes(result, rows);
  const Tile last = routine.writes(last_row, line_of(rows.columns));
  const bool moves = along_rows || x.type != ElementType::float32;
  const Effort effort{along_rows ? 6U : 2U, x.size() * sizeof(float),
                      moves ? need_for_rows(1, rows.columns) : ScratchNeed{}};
  routine.run(effort, [=](std::byte* ub) {
    std::vector<float> values = x.floats(ub);
    const std::size_t step = along_rows ? 1 : rows.columns;
    for (std::size_t index = step; index < values.size(); ++index) {
      values[index] += along_rows && index % rows.columns == 0 ? 0 : values[index - step];
    }
    out.store(ub, values);
    last.store(ub, std::span(values).last(rows.columns));
  });
}

}  // namespace shmsim::ascendc::library
