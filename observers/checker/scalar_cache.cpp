#include "observers/checker/scalar_cache.h"

#include "observers/checker/history/order.h"

namespace shmsim::checker {

std::uint64_t CachedLine::bits_of(Span part_of_line) {
  return ~std::uint64_t{0} >> (kCacheLineBytes - part_of_line.bytes())
                                  << part_of_line.begin % kCacheLineBytes;
}

CachedLine& ScalarCache::line(std::uint64_t address, Actor& scalar_unit, Site site) {
  const std::uint64_t start = round_down(address, kCacheLineBytes);
  for (const auto& [known, line] : recent_) {
    if (known == start && line != nullptr) {
      return *line;
    }
  }
  auto found = lines_.find(start);
  if (found == lines_.end()) {
    if (lines_.size() == kMaxLines) {
      lines_.clear();
      recent_ = {};
    }
    found = lines_.emplace(start, CachedLine{scalar_unit.frozen(), site}).first;
  }
  recent_ = {{{start, &found->second}, recent_.front()}};
  return found->second;
}

bool ScalarCache::has_just_flushed(std::uint64_t address) const {
  const std::uint64_t start = round_down(address, kCacheLineBytes);
  return last_flushed_ == Span{start, start + kCacheLineBytes} && !lines_.contains(start);
}

void ScalarCache::soil(Ledger& ledger, Span lines) {
  for (std::uint64_t start = lines.begin; start < lines.end; start += kCacheLineBytes) {
    const auto next = dirty_.upper_bound(start);
    DirtyRun* before = next == dirty_.begin() ? nullptr : &std::prev(next)->second;
    if (before != nullptr && before->end == start && before->ledger == &ledger) {
      before->end += kCacheLineBytes;
    } else if (before == nullptr || before->end <= start) {
      dirty_.emplace_hint(next, start, DirtyRun{start + kCacheLineBytes, &ledger});
    }
  }
}

void ScalarCache::forget(const Ledger& ledger) {
  std::erase_if(dirty_, [&](const auto& run) { return run.second.ledger == &ledger; });
}

void ScalarCache::flush(Span lines, FunctionRef<void(Ledger&, Span)> write_back) {
  last_flushed_ = lines;
  if (lines_.empty() && dirty_.empty()) {
    return;
  }
  recent_ = {};
  if (lines.bytes() / kCacheLineBytes <= lines_.size()) {
    for (std::uint64_t start = lines.begin; start < lines.end; start += kCacheLineBytes) {
      lines_.erase(start);
    }
  } else {
    std::erase_if(lines_, [&](const auto& line) {
      return lines.begin <= line.first && line.first < lines.end;
    });
  }
  auto run = dirty_.upper_bound(lines.begin);
  if (run != dirty_.begin() && std::prev(run)->second.end > lines.begin) {
    --run;
  }
  while (run != dirty_.end() && run->first < lines.end) {
    const Span dirty{run->first, run->second.end};
    Ledger* ledger = run->second.ledger;
    run = dirty_.erase(run);
    if (dirty.begin < lines.begin) {
      dirty_[dirty.begin] = {lines.begin, ledger};
    }
    if (dirty.end > lines.end) {
      dirty_[lines.end] = {dirty.end, ledger};
    }
    write_back(*ledger, dirty.within(lines));
  }
}

}  // namespace shmsim::checker
