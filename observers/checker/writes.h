// The rules for a write. A write to GM is recorded before its bytes change, so that whoever sees
// them finds its release; whether it clashed harmlessly shows only afterwards.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "observers/checker/flag_writes.h"
#include "observers/checker/reporter.h"
#include "observers/checker/touch.h"

namespace shmsim::checker {

class Writes {
 public:
  explicit Writes(Reporter& reporter) : reporter_(reporter) {}

  // Before the bytes change. The touch must live until `finish`.
  void begin(const Touch& touch);
  void finish();
  void abandon() { flag_.reset(); }  // The process ends in the middle of an operation.

  // A core writes dirty lines back, now.
  void write_back(Ledger& ledger, Span lines, Actor& scalar_unit);

 private:
  struct Clash {
    const Touch* touch;
    Conflict conflict;
    std::size_t saved_at = 0;  // Of the bytes that both touch, as they were.
    bool harmless = false;

    Span common() const { return conflict.current.span.within(conflict.other.span); }
  };

  // What an atomic found where it needs a value.
  struct Unwritten {
    const Touch* touch;
    Span keys;
    OriginId undefined_by;
  };

  void write(const Touch& touch, Piece& piece);
  void judge_overlap(const Touch& touch, const Piece& piece, const Record& old);
  void judge_neighbour(const Touch& touch, const Piece& piece, const Record& old,
                       const CachedLine* line);
  void save_bytes(Clash& clash);
  bool left_unchanged(const Clash& clash) const;
  void mark_duplicates(const Clash& clash);

  Reporter& reporter_;
  std::vector<Clash> clashes_;
  std::vector<std::byte> saved_;
  std::optional<Unwritten> unwritten_;
  std::optional<FlagWrite> flag_;
  Ledger* announced_ = nullptr;
};

}  // namespace shmsim::checker
