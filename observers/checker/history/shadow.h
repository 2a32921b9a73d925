// The records of a 48-bit address space, kept by ranges.
//
// Each chunk of 64 KiB has a lock and a list of records in no order. A list that grows long is
// divided among 16 smaller cells, down to 256 bytes, so bulk copies meet few lists and scattered
// words meet short ones. No cache line is ever divided.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

#include "device/base/function_ref.h"
#include "observers/checker/history/arena.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

struct Cell {
  Ref block;  // Records, or the smaller cells if it has no capacity.
  std::uint32_t count;
  std::uint32_t capacity;
};

// The part of a range that lies in one cell, with all records of that cell, overlapping or not.
// Each record in a cell owns a reference to its release.
class Piece {
 public:
  Piece(Arena& arena, Cell& cell, Span span) : span(span), arena_(arena), cell_(cell) {}

  // Invalid after any change below.
  std::span<Record> records() const { return {arena_.at<Record>(cell_.block), cell_.count}; }

  // Adds a record for the piece's bytes, or extends a neighbour that is alike.
  void add(const Record& record);

  // Takes the piece's bytes out of the overlapping records that `chosen` accepts.
  template <typename Predicate>
  void cut(Predicate chosen) {
    for (std::uint32_t index = cell_.count; index-- > 0;) {
      const Record& record = records()[index];
      if (record.span.overlaps(span) && chosen(record)) {
        cut_at(index);
      }
    }
  }

  // Changes the overlapping records that `chosen` accepts, for the piece's bytes only.
  void amend(FunctionRef<bool(const Record&)> chosen, FunctionRef<void(Record&)> change);

  const Span span;

 private:
  friend class Shadow;

  void append(const Record& record);
  void cut_at(std::uint32_t index);

  Arena& arena_;
  Cell& cell_;
};

class Shadow {
 public:
  static constexpr std::size_t kRootEntries = 4096;
  using Root = std::array<std::atomic<Ref>, kRootEntries>;
  using Visitor = FunctionRef<void(Piece&)>;

  Shadow(Arena& arena, Root& root) : arena_(arena), root_(root) {}

  // Visits pieces in rising order, each under its lock. A visitor must not come back to the shadow.
  void visit(Span span, Visitor visitor);

  // Removes the records of a range, showing each first. Its cost follows the records, not the size.
  void clear(Span span, FunctionRef<void(const Record&)> last_look);

 private:
  struct Chunk;

  Chunk* find_chunk(std::uint64_t address, bool create);
  void visit_cell(Cell& cell, Span bounds, Span span, Visitor visitor);
  void divide_if_crowded(Cell& cell, Span bounds);
  void unite_if_uniform(Cell& cell, Span bounds);
  void release_records(Cell& cell);

  Arena& arena_;
  Root& root_;
  std::array<std::pair<std::uint64_t, Chunk*>, 7> recent_pages_{};  // Pages are never freed.
};

}  // namespace shmsim::checker
