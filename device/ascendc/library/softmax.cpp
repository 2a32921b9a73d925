// Softmax over rows. As on a card, the padding of the result gets the formula's values too, but
// only the columns that count make up the statistics.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>

#include "device/ascendc/library/routine.h"
#include "device/workers/workers.h"

namespace shmsim::ascendc::library {
namespace {

using Kind = Softmax::Kind;

// The operands of one call, by their role.
class SoftmaxOperands {
 public:
  SoftmaxOperands(Routine& routine, const SoftmaxShape& shape, ElementType type)
      : routine_(routine), shape_(shape) {
    routine.require_rows(shape.rows, type);
    routine.require(shape.rows.count <= shape.padded_count && shape.rows.columns != 0,
                    "an original shape that is empty, or larger than the padded one");
  }

  Layout data() const {
    return {{shape_.padded_count, shape_.rows.pitch, shape_.rows.pitch},
            has_spare_rows() || shape_.rows.columns != shape_.rows.pitch,
            shape_.fractal};
  }
  Tile reads_statistic(const Vector& operand) {
    return routine_.reads(operand, {{shape_.padded_count, 1, copies(operand)}, has_spare_rows()});
  }
  Tile writes_statistic(const Vector& operand) {
    return routine_.writes(operand, Rows{shape_.rows.count, copies(operand), copies(operand)});
  }
  Effort effort(std::uint32_t steps, ElementType type) const {
    return {steps + (type == ElementType::float32 ? 0 : 2),
            std::uint64_t{shape_.padded_count} * shape_.rows.pitch * sizeof(float),
            need_for_softmax(shape_.padded_count)};
  }

 private:
  bool has_spare_rows() const { return shape_.rows.count != shape_.padded_count; }
  std::uint32_t copies(const Vector& operand) const {
    return shape_.dense ? 1 : per_block(operand.type);
  }

  Routine& routine_;
  SoftmaxShape shape_;
};

struct RowStatistics {
  float sum = 0;
  float max = -std::numeric_limits<float>::infinity();
  float mean = 0;
  float rescale = 0;
  float own_max = 0;
};

float highest(float one, float other) { return other > one || std::isnan(other) ? other : one; }

// The third flash form takes from each eighth of a row a multiple of how far a local mean lies
// below the row's. Those means are not the eighths': the first 512 elements go to them in runs of
// 64, and the rest in runs of 8. Returns the row's mean.
double shift_by_means(std::span<float> row, double factor) {
  constexpr std::size_t kParts = 8;
  const std::size_t length = row.size() / kParts;
  std::array<double, kParts> means{};
  for (std::size_t index = 0; index < row.size(); ++index) {
    means[index < 512 ? index / 64 : index / 8 % kParts] +=
        row[index] / static_cast<double>(length);
  }
  const double mean = std::accumulate(means.begin(), means.end(), 0.0) / kParts;
  for (std::size_t index = 0; index < row.size(); ++index) {
    row[index] = static_cast<float>(row[index] - (mean - means[index / length]) * factor);
  }
  return mean;
}

RowStatistics softmax_of_row(const Softmax& job, std::span<float> row, RowStatistics earlier) {
  const std::span<float> counted = row.first(job.shape.rows.columns);
  const bool updates = job.rescale.kind != Vector::Kind::none;
  RowStatistics found;
  float shift = 0;  // Of these columns, against the mean of all so far.
  if (job.kind == Kind::flash_v3) {
    const double factor = job.alpha / (1.0 - job.alpha);
    const double own = shift_by_means(counted, factor);
    const double mean = updates ? (own + earlier.mean * (job.round - 1.0)) / job.round : own;
    found.mean = static_cast<float>(mean);
    shift = static_cast<float>((own - mean) * factor);
    earlier.max += static_cast<float>((earlier.mean - mean) * factor);
  }
  found.own_max = std::accumulate(counted.begin(), counted.end(), found.max, highest);
  found.max = job.kind == Kind::given ? earlier.max
              : updates               ? highest(found.own_max + shift, earlier.max)
                                      : found.own_max;
  const float top = found.max - shift;
  for (float& value : row) {
    value = std::exp(value - top);
  }
  found.rescale = updates ? std::exp(earlier.max - found.max) : 0;
  const double carried = updates ? double{found.rescale} * earlier.sum : 0;
  found.sum = job.kind == Kind::given
                  ? earlier.sum
                  : static_cast<float>(std::accumulate(counted.begin(), counted.end(), carried));
  if (job.kind == Kind::flash_v2 || job.kind == Kind::flash_v3) {
    return found;
  }
  found.rescale = static_cast<float>(carried / found.sum);
  for (float& value : row) {
    // The vendor's LogSoftMax is to base 10.
    value = job.kind == Kind::logarithmic ? std::log10(value / found.sum) : value / found.sum;
  }
  return found;
}

constexpr std::uint32_t steps_of(Kind kind) {
  constexpr std::uint32_t kSteps[] = {8, 11, 5, 9, 6, 10};
  return kSteps[raw(kind)];
}

}  // namespace

void softmax(const Call& call, const Softmax& job) {
  Routine routine(call);
  if (!routine || (job.shape.padded_count == 0 && job.shape.rows.pitch != 0)) {
    return;
  }
  SoftmaxOperands operands(routine, job.shape, job.source.type);
  const Rows& rows = job.shape.rows;
  routine.require(job.kind != Kind::flash_v3 || (rows.columns >= 512 && rows.columns % 64 == 0),
                  "rows that are not a multiple of 64 elements long, and at least 512");
  routine.require(job.means == 8, "a splitMeanCnt that is not 8");
  const Tile source = routine.reads(job.source, operands.data());
  const std::array earlier = {operands.reads_statistic(job.earlier.sum),
                              operands.reads_statistic(job.earlier.max),
                              operands.reads_statistic(job.earlier.mean)};
  const Tile result = routine.writes(job.result, operands.data());
  const std::pair<Tile, float RowStatistics::*> outputs[] = {
      {operands.writes_statistic(job.found.sum), &RowStatistics::sum},
      {operands.writes_statistic(job.found.max), &RowStatistics::max},
      {operands.writes_statistic(job.found.mean), &RowStatistics::mean},
      {operands.writes_statistic(job.rescale), &RowStatistics::rescale},
      {operands.writes_statistic(job.own_max), &RowStatistics::own_max}};
  Effort effort = operands.effort(steps_of(job.kind), source.type);
  if (job.kind == Kind::given && source.type == ElementType::float32) {
    effort.scratch = {};  // It has no partial results, and nothing to widen.
  }
  routine.run(effort, [=](std::byte* ub) {
    std::vector<float> values = source.floats(ub);
    const std::array given = {earlier[0].floats(ub), earlier[1].floats(ub), earlier[2].floats(ub)};
    std::vector<RowStatistics> found(job.shape.padded_count);
    the<Workers>().share(found.size(), 1, [&](std::size_t first, std::size_t end) {
      const std::size_t pitch = job.shape.rows.pitch;
      for (std::size_t row = first; row < end; ++row) {
        found[row] = softmax_of_row(job, std::span(values).subspan(row * pitch, pitch),
                                    {given[0][row], given[1][row], given[2][row]});
      }
    });
    result.store(ub, values);
    for (const auto& [tile, member] : outputs) {
      if (tile) {
        std::vector<float> column(found.size());
        std::ranges::transform(found, column.begin(), member);
        tile.fill_rows(ub, column);
      }
    }
  });
}

void softmax_gradient(const Call& call, const SoftmaxShape& shape, bool front, const Vector& result,
                      const Vector& gradient, const Vector& source) {
  Routine routine(call);
  if (!routine || (shape.padded_count == 0 && shape.rows.pitch != 0)) {
    return;
  }
  SoftmaxOperands operands(routine, shape, source.type);
  const Tile dy = routine.reads(gradient, operands.data());
  const Tile y = routine.reads(source, operands.data());
  const Tile out =
      front ? operands.writes_statistic(result) : routine.writes(result, operands.data());
  routine.run(operands.effort(front ? 3 : 5, y.type), [=](std::byte* ub) {
    std::vector<float> slopes = dy.floats(ub);
    const std::vector<float> shares = y.floats(ub);
    std::vector<float> sums(shape.padded_count);
    for (std::size_t row = 0; row < sums.size(); ++row) {
      const std::size_t first = row * shape.rows.pitch;
      double sum = 0;
      for (std::size_t index = first; index < first + shape.rows.columns; ++index) {
        sum += double{slopes[index]} * shares[index];
      }
      for (std::size_t index = first; index < first + shape.rows.pitch; ++index) {
        slopes[index] = static_cast<float>((slopes[index] - sum) * shares[index]);
      }
      sums[row] = static_cast<float>(sum);
    }
    front ? out.fill_rows(ub, sums) : out.store(ub, slopes);
  });
}

bool adjust_softmax(const SoftmaxShape& shape, const Vector& result, const Vector& max,
                    std::uint32_t bits, const Vector& value) {
  Routine routine({"AdjustSoftMaxRes"});
  if (!routine || (shape.padded_count == 0 && shape.rows.pitch != 0)) {
    return false;
  }
  SoftmaxOperands operands(routine, shape, result.type);
  const Tile maxima = operands.reads_statistic(max);
  routine.reads(result, operands.data());
  const Tile out = routine.writes(result, operands.data());
  const auto found = std::make_shared<bool>(false);
  routine.run({3, maxima.extent().end() - maxima.start}, [=](std::byte* ub) {
    const std::vector<std::uint64_t> tops = maxima.bits(ub);
    const auto end = tops.begin() + shape.rows.count;
    *found = std::find(tops.begin(), end, bits) != end;
    if (*found) {
      std::vector<std::uint64_t> elements = out.bits(ub);
      for (std::size_t index = 0; index < elements.size(); ++index) {
        elements[index] =
            tops[index / shape.rows.pitch] == bits ? value.at.address : elements[index];
      }
      out.store(ub, elements);
    }
  });
  routine.core().order(Pipe::vector, Pipe::scalar);
  return *found;
}

}  // namespace shmsim::ascendc::library
