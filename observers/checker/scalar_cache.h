// What one core's scalar cache may hold. A line stays until it is flushed: a program cannot count
// on eviction. Only past kMaxLines are clean lines forgotten, which can hide a stale read.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>

#include "device/base/function_ref.h"
#include "device/base/site.h"
#include "observers/checker/history/clock.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

class Actor;
class Ledger;

struct CachedLine {
  Shared<const FrozenClock> filled;  // The copy holds the writes that this clock knows.
  Site filled_at;
  std::uint64_t polled_bytes = 0;  // One bit each.
  Site polled_at = {};
  std::uint32_t idle_polls = 0;  // In a row from there, that found no news.

  static std::uint64_t bits_of(Span part_of_line);
};

class ScalarCache {
 public:
  static constexpr std::size_t kMaxLines = 1024;

  // The line that holds an address; it is filled now if it is absent.
  CachedLine& line(std::uint64_t address, Actor& scalar_unit, Site site);
  bool is_clean() const { return dirty_.empty(); }
  // Whether the latest flush was of this line alone, and nothing has filled it again.
  bool has_just_flushed(std::uint64_t address) const;
  void soil(Ledger& ledger, Span lines);

  // Drops whole lines, and shows the dirty ones.
  void flush(Span lines, FunctionRef<void(Ledger&, Span)> write_back);
  void forget(const Ledger& ledger);  // It is about to go.

 private:
  struct DirtyRun {
    std::uint64_t end;
    Ledger* ledger;
  };

  template <typename Value>
  using Nodes = Pooled<std::pair<const std::uint64_t, Value>>;

  std::unordered_map<std::uint64_t, CachedLine, std::hash<std::uint64_t>, std::equal_to<>,
                     Nodes<CachedLine>>
      lines_;
  std::map<std::uint64_t, DirtyRun, std::less<>, Nodes<DirtyRun>> dirty_;  // By start; disjoint.
  std::array<std::pair<std::uint64_t, CachedLine*>, 2>
      recent_{};  // A loop reads one, and writes one.
  Span last_flushed_;
};

}  // namespace shmsim::checker
