#include "observers/checker/trails.h"

#include <algorithm>

#include "observers/checker/touch.h"

namespace shmsim::checker {
namespace {

constexpr std::size_t kMostTrails = 24;

bool is_run_of_ub(const Touch& touch) {
  return touch.access->space == Space::ub && touch.access->extent.is_one_row() &&
         !touch.access->loose && touch.access->owner == nullptr;
}

// Where a part of `from` lies in `to`, rounded outward.
Span image_in(Span to, Span part, Span from) {
  return {to.begin + (part.begin - from.begin) * to.bytes() / from.bytes(),
          to.begin + ceil_div((part.end - from.begin) * to.bytes(), from.bytes())};
}

// The one result of arithmetic that goes element by element.
const Touch* elementwise_result(std::span<const Touch> touches) {
  const WorkKind kind = touches.front().operation->work.kind;
  const auto writes = [](const Touch& touch) { return touch.record.writes(); };
  const bool has_one = (kind == WorkKind::vector_simple || kind == WorkKind::vector_slow) &&
                       std::ranges::count_if(touches, writes) == 1;
  return has_one && writes(touches.back()) && is_run_of_ub(touches.back()) ? &touches.back()
                                                                           : nullptr;
}

}  // namespace

Trails::Trail Trails::Trail::within(Span part) const {
  return {part, image_in(source, part, keys), copy};
}

bool Trails::can_follow(std::span<const Touch> touches) {
  return touches.size() == 2 && touches[0].record.traits.may_poll &&
         touches[0].access->extent.is_one_row() && is_run_of_ub(touches[1]) &&
         !touches[1].record.traits.staged && touches[1].operation->undefined_before == 0 &&
         touches[1].record.span.bytes() == round_up(touches[0].record.span.bytes(), kBlockBytes) &&
         !touches[0].record.span.empty();
}

void Trails::follow(std::span<const Touch> touches, std::uint32_t copy, Polls& polls) {
  if (touches.empty() || (trails_.empty() && copy == 0)) {
    return;
  }
  const Touch* result = elementwise_result(touches);
  made_.clear();
  for (const Touch& read : touches) {
    if (read.record.writes() || read.access->space != Space::ub) {
      continue;
    }
    for (const Trail& trail : trails_) {
      const Span part = trail.keys.within(read.record.span);
      if (part.empty()) {
        continue;
      }
      if (result != nullptr && is_run_of_ub(read)) {
        made_.push_back(trail.within(part));
        made_.back().keys = image_in(result->record.span, part, read.record.span);
      } else {
        polls.use(trail.copy, trail.within(part).source);
      }
    }
  }
  for (const Touch& write : touches) {
    if (write.record.writes() && is_run_of_ub(write)) {
      overwrite(write.record.span);
    }
  }
  if (copy != 0) {
    const Span source = touches[0].record.span;
    made_.push_back({{touches[1].record.span.begin, touches[1].record.span.begin + source.bytes()},
                     source,
                     copy});
  }
  trails_.insert(trails_.end(), made_.begin(), made_.end());
  for (std::size_t lost = 0; lost + kMostTrails < trails_.size(); ++lost) {
    polls.use(trails_[lost].copy, trails_[lost].source);
  }
  std::erase_if(trails_,
                [&](const Trail& trail) { return polls.is_used(trail.copy, trail.source); });
}

void Trails::overwrite(Span keys) {
  for (std::size_t index = trails_.size(); index-- > 0;) {
    const Trail trail = trails_[index];
    if (!trail.keys.overlaps(keys)) {
      continue;
    }
    trails_.erase(trails_.begin() + static_cast<std::ptrdiff_t>(index));
    for (const Span rest : {Span{trail.keys.begin, keys.begin}, Span{keys.end, trail.keys.end}}) {
      if (!rest.empty()) {
        trails_.push_back(trail.within(rest));
      }
    }
  }
}

}  // namespace shmsim::checker
