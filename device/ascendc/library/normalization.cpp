// Normalisation and its gradients. Moments are summed in double, the variance in a second pass.
#include <cmath>

#include "device/ascendc/library/routine.h"

namespace shmsim::ascendc::library {
namespace {

using Over = Normalization::Over;

// Calls that have a tiling write the padding of their rows too.
Layout padded_layout(const Rows& rows) { return {with_padding(rows), rows.columns != rows.pitch}; }

Effort effort_for_rows(std::uint32_t steps, const Rows& rows, ElementType type) {
  return {steps + (type == ElementType::float32 ? 0 : 2),
          std::uint64_t{rows.count} * rows.pitch * sizeof(float),
          need_for_rows(rows.count, rows.columns)};
}

// The sets of elements that share their moments.
struct Sets {
  explicit Sets(const Normalization& job)
      : rows(job.rows),
        of_columns(job.over == Over::column),
        group_rows(job.group_rows),
        count(of_columns ? rows.columns : rows.count / group_rows) {}

  // Gives the set, the index, the row and the column of the first `columns` elements of each row.
  template <typename Visit>
  void for_each(std::size_t columns, Visit visit) const {
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::size_t group = row / group_rows;
      for (std::size_t column = 0; column < columns; ++column) {
        visit(of_columns ? column : group, row * rows.pitch + column, row, column);
      }
    }
  }
  template <typename Term>
  std::vector<double> means(Term term) const {
    std::vector<double> sums(count);
    for_each(rows.columns, [&](std::size_t set, std::size_t index, std::size_t, std::size_t) {
      sums[set] += term(set, index);
    });
    for (double& sum : sums) {
      sum *= count / (static_cast<double>(rows.count) * rows.columns);
    }
    return sums;
  }

  Rows rows;
  bool of_columns;
  std::uint32_t group_rows;
  std::uint32_t count;
};

std::vector<double> widened(const std::vector<float>& values) {
  return {values.begin(), values.end()};
}

void store_doubles(const Tile& tile, std::byte* ub, const std::vector<double>& values) {
  tile.store(ub, std::vector<float>(values.begin(), values.end()));
}

}  // namespace

void normalize(const Call& call, const Normalization& job) {
  Routine routine(call);
  const Rows& rows = job.rows;
  if (!routine || (rows.count == 0 && rows.pitch != 0)) {
    return;
  }
  routine.require_rows(rows, job.source.type);
  routine.require(job.group_rows != 0 && rows.count % job.group_rows == 0,
                  "channels that do not divide into its groups");
  const Sets sets(job);
  const bool by_column = job.over == Over::row;
  const Layout parameters =
      by_column ? padded_layout({1, rows.columns, rows.pitch}) : line_of(job.channels);
  // dav-3510 moves single statistics unaligned.
  const std::uint64_t alignment = routine.has_registers() ? sizeof(float) : kBlockBytes;
  const Tile source = routine.reads(job.source, padded_layout(rows));
  const Tile residual = routine.reads(job.residual, padded_layout(rows));
  const Tile gamma = routine.reads(job.gamma, parameters);
  const Tile beta = routine.reads(job.beta, parameters);
  const Tile given_mean = routine.reads(job.given_mean, line_of(sets.count), alignment);
  const Tile given_variance = routine.reads(job.given_variance, line_of(sets.count), alignment);
  const Tile result = routine.writes(job.result, padded_layout(rows));
  const Tile mean = routine.writes(job.mean, line_of(sets.count));
  const Tile variance = routine.writes(job.variance, line_of(sets.count));
  const Tile inverse = routine.writes(job.inverse_deviation, line_of(sets.count), alignment);
  const std::uint32_t steps = given_mean ? 5 : (job.centers ? 12 : 6) + (residual ? 2 : 0);
  Effort effort = effort_for_rows(steps, rows, source.type);
  if (sets.of_columns) {
    effort.scratch = need_for_rows((rows.columns + 7) / 8, 8 * rows.count);
  }
  routine.run(effort, [=](std::byte* ub) {
    std::vector<double> x = widened(source.floats(ub));
    if (residual) {
      const std::vector<float> added = residual.floats(ub);
      for (std::size_t index = 0; index < x.size(); ++index) {
        x[index] = job.alpha * x[index] + added[index];
      }
    }
    const std::vector<double> centers =
        given_mean || !job.centers
            ? widened(given_mean.floats(ub))
            : sets.means([&](std::size_t, std::size_t index) { return x[index]; });
    const std::vector<double> spreads =
        given_variance ? widened(given_variance.floats(ub))
                       : sets.means([&](std::size_t set, std::size_t index) {
                           return (x[index] - centers[set]) * (x[index] - centers[set]);
                         });
    std::vector<double> factors(sets.count);
    for (std::size_t set = 0; set < sets.count; ++set) {
      factors[set] = 1 / std::sqrt(spreads[set] + job.epsilon);
    }
    const std::vector<float> scales =
        gamma ? gamma.floats(ub) : std::vector<float>(gamma.size(), 1);
    const std::vector<float> shifts = beta.floats(ub);
    sets.for_each(job.rows.pitch,
                  [&](std::size_t set, std::size_t index, std::size_t row, std::size_t column) {
                    const std::size_t at = by_column ? column : row % job.channels;
                    x[index] = (x[index] - centers[set]) * factors[set] * scales[at] + shifts[at];
                  });
    store_doubles(result, ub, x);
    store_doubles(mean, ub, centers);
    store_doubles(variance, ub, spreads);
    store_doubles(inverse, ub, factors);
  });
}

void normalization_gradient(const Call& call, const Rows& rows, const Vector& result,
                            const Vector& normalized, const Vector& gradient, const Vector& source,
                            const Moments& moments, const Vector& gamma, float epsilon) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  routine.require_rows(rows, source.type);
  const Tile dy = routine.reads(gradient, padded_layout(rows));
  const Tile x = routine.reads(source, padded_layout(rows));
  const Tile mean = routine.reads(moments.mean, line_of(rows.count));
  const Tile variance = routine.reads(moments.variance, line_of(rows.count));
  const Tile scale = routine.reads(gamma, padded_layout({1, rows.columns, rows.pitch}));
  const Tile dx = routine.writes(result, padded_layout(rows));
  const Tile unit = routine.writes(normalized, padded_layout(rows));
  routine.run(effort_for_rows(22, rows, x.type), [=](std::byte* ub) {
    std::vector<double> slopes = widened(dy.floats(ub));
    std::vector<double> values = widened(x.floats(ub));
    const std::vector<float> means = mean.floats(ub);
    const std::vector<float> variances = variance.floats(ub);
    const std::vector<float> scales = scale.floats(ub);
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::span g = std::span(slopes).subspan(row * rows.pitch, rows.pitch);
      const std::span u = std::span(values).subspan(row * rows.pitch, rows.pitch);
      const double factor = 1 / std::sqrt(double{variances[row]} + epsilon);
      for (std::size_t column = 0; column < rows.pitch; ++column) {
        g[column] *= scales[column];
        u[column] = (u[column] - means[row]) * factor;
      }
      double mean_g = 0;
      double mean_u = 0;  // 0, but for the rounding of the given mean.
      double mean_gu = 0;
      for (std::size_t column = 0; column < rows.columns; ++column) {
        mean_g += g[column] / rows.columns;
        mean_u += u[column] / rows.columns;
        mean_gu += g[column] * u[column] / rows.columns;
      }
      for (std::size_t column = 0; column < rows.pitch; ++column) {
        g[column] = (g[column] - mean_g - (u[column] - mean_u) * mean_gu) * factor;
      }
    }
    store_doubles(dx, ub, slopes);
    store_doubles(unit, ub, values);
  });
}

void parameter_gradients(const Call& call, const Rows& rows, const Vector& of_gamma,
                         const Vector& of_beta, const Vector& normalized, const Vector& gradient) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  routine.require_rows(rows, gradient.type);
  const Tile unit = routine.reads(normalized, padded_layout(rows));
  const Tile dy = routine.reads(gradient, padded_layout(rows));
  const Tile dgamma = routine.writes(of_gamma, line_of(rows.pitch));
  const Tile dbeta = routine.writes(of_beta, line_of(rows.pitch));
  routine.run(effort_for_rows(3, rows, dy.type), [=](std::byte* ub) {
    const std::vector<float> values = unit.floats(ub);
    const std::vector<float> slopes = dy.floats(ub);
    std::vector<double> products(rows.pitch);
    std::vector<double> sums(rows.pitch);
    for (std::size_t index = 0; index < slopes.size(); ++index) {
      products[index % rows.pitch] += double{slopes[index]} * values[index];
      sums[index % rows.pitch] += slopes[index];
    }
    store_doubles(dgamma, ub, products);
    store_doubles(dbeta, ub, sums);
  });
}

void add_samples(const Call& call, const Moments& after, const Moments& before,
                 const Vector& samples, std::uint32_t count, std::uint32_t kept, float weight) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  routine.require(count != 0, "an abComputeLength of 0");
  const Rows lanes = line_of(std::max(count, kept));
  const Tile x = routine.reads(samples, line_of(count));
  const Tile old_mean = routine.reads(before.mean, lanes);
  const Tile old_squares = routine.reads(before.variance, lanes);
  const Tile mean = routine.writes(after.mean, lanes);
  const Tile squares = routine.writes(after.variance, lanes);
  const std::uint64_t bytes = x.size() * sizeof(float);
  routine.run({6, bytes, need_for_elements(bytes)}, [=](std::byte* ub) {
    const std::vector<float> values = x.floats(ub);
    std::vector<float> means = old_mean.floats(ub);
    std::vector<float> sums = old_squares.floats(ub);
    // The formula leaves no choice of steps, so programs may count on the rounding of each.
    for (std::size_t lane = 0; lane < count; ++lane) {
      const float gap = values[lane] - means[lane];
      const float step = gap * weight;
      means[lane] += step;
      const float product = gap * (values[lane] - means[lane]);
      sums[lane] += product;
    }
    mean.store(ub, means);
    squares.store(ub, sums);
  });
}

void join_samples(const Call& call, const Moments& whole, const Moments& lanes, std::uint32_t count,
                  const Samples& samples, float mean_weight, float variance_weight) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  const Tile lane_means = routine.reads(lanes.mean, line_of(count));
  const Tile lane_squares = routine.reads(lanes.variance, line_of(count));
  const Tile given_counts = routine.reads(samples.counts, line_of(count));
  const Tile mean = routine.writes(whole.mean, line_of(1), sizeof(float));
  const Tile variance = routine.writes(whole.variance, line_of(1), sizeof(float));
  routine.run({10, lane_means.bytes_of(count), kOneBlock}, [=](std::byte* ub) {
    const std::vector<float> means = lane_means.floats(ub);
    const std::vector<float> squares = lane_squares.floats(ub);
    std::vector<double> counts = widened(given_counts.floats(ub));
    double center = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (!given_counts) {
        counts[lane] = lane < samples.head_lanes ? samples.head_count : samples.tail_count;
      }
      center += counts[lane] * means[lane] * mean_weight;
    }
    double spread = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      spread += squares[lane] + counts[lane] * (means[lane] - center) * (means[lane] - center);
    }
    store_doubles(mean, ub, {center});
    store_doubles(variance, ub, {spread * variance_weight});
  });
}

}  // namespace shmsim::ascendc::library
