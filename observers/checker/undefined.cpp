#include "observers/checker/undefined.h"

#include <algorithm>

namespace shmsim::checker {
namespace {

// Less than this may be the rest of a block or of a slot, which the host will skip.
constexpr std::uint64_t kSmallestGapForHost = kCacheLineBytes;

// Where a gap's bytes go, among the result's own bytes. Empty if that is not known.
Span image_of(const Gap& gap, const Touch& read, const Touch& result) {
  const Extent& from = read.access->extent;
  const Extent& to = result.access->extent;
  const Span offsets{gap.offset, gap.offset + gap.keys.bytes()};
  const Space space = result.access->space;
  if (result.access->loose || (space != Space::gm && space != Space::ub)) {
    return {};
  }
  switch (read.operation->work.kind) {
    case WorkKind::transfer:
      if (from.rows == to.rows && from.planes == to.planes && from.row_bytes <= to.row_bytes) {
        const auto padded = [&](std::uint64_t offset) {
          return offset / from.row_bytes * to.row_bytes + offset % from.row_bytes;
        };
        return {padded(offsets.begin), padded(offsets.end - 1) + 1};
      }
      return from.bytes() == to.bytes() ? offsets : Span{};
    case WorkKind::vector_simple:
    case WorkKind::vector_slow:
    case WorkKind::vector_reduce:
      return {offsets.begin * to.bytes() / from.bytes(),
              ceil_div(offsets.end * to.bytes(), from.bytes())};
    default:
      return {};
  }
}

void mark_undefined(const Touch& result, Span keys, OriginId undefined_by) {
  if (keys.empty()) {
    return;
  }
  result.ledger().shadow().visit(keys, [&](Piece& piece) {
    piece.amend([&](const Record& record) { return record.same_access(result.record); },
                [&](Record& record) { record.undefined_by = undefined_by; });
  });
}

void pass_on(const Touch& read, const Reading& reading, const Touch& result) {
  for (const Gap& gap : reading.gaps) {
    const Span image = image_of(gap, read, result);
    if (image.empty()) {
      continue;
    }
    const OriginId undefined_by = result.ledger().intern(
        read.ledger(), gap.undefined_by != OriginId::none ? gap.undefined_by : read.record.origin);
    result.for_each_run([&](Span keys, std::uint64_t offset) {
      const Span part = image.within({offset, offset + keys.bytes()});
      if (part.empty()) {
        return;
      }
      mark_undefined(result, {keys.begin + (part.begin - offset), keys.begin + (part.end - offset)},
                     undefined_by);
    });
  }
}

}  // namespace

void mark_undefined_padding(const Touch& result) {
  const Operation& operation = *result.operation;
  result.access->extent.for_each_row([&](std::uint64_t row) {
    const std::uint64_t begin = row + result.place.shift;
    const std::uint64_t end = begin + result.access->extent.row_bytes;
    mark_undefined(result, {begin, begin + operation.undefined_before}, result.record.origin);
    mark_undefined(result, {end - operation.undefined_after, end}, result.record.origin);
  });
}

void judge_gaps(const Touch& read, const Reading& reading, const Touch* result,
                Reporter& reporter) {
  if (read.access->loose) {
    return;
  }
  std::uint64_t meaningless = 0;
  std::uint64_t unwritten = 0;
  for (const Gap& gap : reading.gaps) {
    meaningless += gap.keys.bytes();
    unwritten += gap.undefined_by == OriginId::none ? gap.keys.bytes() : 0;
  }
  const Gap& largest =
      *std::ranges::max_element(reading.gaps, {}, [](const Gap& gap) { return gap.keys.bytes(); });
  const bool to_host =
      read.actor->core() == nullptr && result == nullptr && !read.operation->by_all_cores;
  const bool taken = to_host || read.actor->is_scalar_unit();
  if (unwritten == reading.bytes || (taken && meaningless == reading.bytes) ||
      (to_host && largest.keys.bytes() >= kSmallestGapForHost)) {
    reporter.report_unwritten(read, largest.keys, largest.undefined_by);
  } else if (result != nullptr) {
    pass_on(read, reading, *result);
  }
}

}  // namespace shmsim::checker
