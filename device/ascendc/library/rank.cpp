// TopK and Sort. Equal elements keep their order, and NaN comes first in either direction.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "device/ascendc/library/routine.h"

namespace shmsim::ascendc::library {
namespace {

// Announces the padding as written, since programs copy whole blocks, but leaves it as it is.
Tile writes_ranks(Routine& routine, const Ranking& job, const Vector& tensor) {
  const auto pitch =
      static_cast<std::uint32_t>(job.pads ? round_up(job.kept, per_block(tensor.type)) : job.kept);
  Tile tile = routine.writes(tensor, Rows{job.rows.count, pitch, pitch});
  tile.layout.rows.columns = job.kept;
  return tile;
}

}  // namespace

void rank(const Call& call, const Ranking& job) {
  Routine routine(call);
  const Rows& rows = job.rows;
  if (!routine || rows.count == 0 || rows.pitch == 0) {
    return;
  }
  routine.require_rows(rows, job.source.type);
  routine.require(job.kept >= 1 && job.kept <= rows.columns,
                  "a k that is not between 1 and the length of a row");
  const Tile source = routine.reads(job.source, rows);
  const Tile given = routine.reads(job.source_indices, job.pads ? line_of(rows.columns) : rows);
  const Tile finished = routine.reads(job.finished, line_of(rows.count));
  const Tile values = writes_ranks(routine, job, job.values);
  const Tile indices = writes_ranks(routine, job, job.indices);
  // Runs of 32 are sorted and then merged by fours, at a quarter of the simple rate.
  const auto levels =
      static_cast<std::uint32_t>(1 + (std::bit_width((rows.pitch - 1) / 32) + 1) / 2);
  constexpr std::uint64_t kRecordBytes = 8;
  const Effort effort{4 * levels + 2, source.size() * kRecordBytes, need_for_sorting(rows.pitch)};
  routine.run(effort, [=](std::byte* ub) {
    const std::vector<long double> keys = source.values(ub);
    const std::vector<std::uint64_t> bits = source.bits(ub);
    const std::vector<std::uint64_t> names = given.bits(ub);
    const std::vector<float> skipped = finished.floats(ub);
    std::vector<std::uint64_t> best;
    std::vector<std::uint64_t> places;
    std::vector<std::uint32_t> order(job.rows.columns);
    for (std::size_t row = 0; row < job.rows.count; ++row) {
      const std::size_t first = row * order.size();
      std::iota(order.begin(), order.end(), 0);
      std::ranges::partial_sort(order, order.begin() + job.kept, {}, [&](std::uint32_t column) {
        const long double key = job.descends ? -keys[first + column] : keys[first + column];
        return std::tuple(!std::isnan(key), std::isnan(key) ? 0 : key, column);
      });
      for (const std::uint32_t column : std::span(order).first(job.kept)) {
        best.push_back(bits[first + column]);
        places.push_back(skipped[row] != 0 ? order.size()
                         : given           ? names[(job.pads ? 0 : first) + column]
                                           : column);
      }
    }
    values.store(ub, best);
    indices.store(ub, places);
  });
}

}  // namespace shmsim::ascendc::library
