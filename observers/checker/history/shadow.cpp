#include "observers/checker/history/shadow.h"

#include <algorithm>
#include <bit>

#include "device/os/shared_lock.h"

namespace shmsim::checker {
namespace {

constexpr std::uint64_t kChunkBytes = 64 * kKiB;
constexpr std::uint64_t kChunksPerPage = 512;
constexpr std::uint64_t kPageBytes = kChunkBytes * kChunksPerPage;
constexpr std::uint64_t kPagesPerDirectory = 2048;
constexpr std::uint64_t kSmallestCellBytes = 256;
constexpr std::uint64_t kParts = 16;
constexpr std::uint32_t kCrowd = 12;

bool divided(const Cell& cell) { return cell.capacity == 0 && cell.block != Ref::none; }

Span part_of(Span bounds, std::uint64_t index) {
  const std::uint64_t bytes = bounds.bytes() / kParts;
  return {bounds.begin + index * bytes, bounds.begin + (index + 1) * bytes};
}

// The table that an entry points to; whichever process comes first makes it.
template <typename Entry>
Entry* table_at(Arena& arena, std::atomic<Ref>& entry, std::size_t entries, bool create) {
  Ref table = entry.load(std::memory_order_acquire);
  if (table == Ref::none) {
    if (!create) {
      return nullptr;
    }
    const Ref made = arena.allocate_zeroed(entries * sizeof(Entry));
    if (entry.compare_exchange_strong(table, made)) {
      table = made;
    } else {
      arena.free(made, entries * sizeof(Entry));
    }
  }
  return arena.at<Entry>(table);
}

}  // namespace

void Piece::add(const Record& record) {
  for (Record& neighbour : records()) {
    if (neighbour.span.begin <= span.end && span.begin <= neighbour.span.end &&
        neighbour.alike(record)) {
      neighbour.set_whole(neighbour.whole().hull(record.whole()));
      neighbour.span = neighbour.span.hull(span);
      return;
    }
  }
  append(record);
  records().back().span = span;
}

void Piece::append(const Record& record) {
  if (cell_.count == cell_.capacity) {
    const std::uint32_t capacity = std::max(2U, 2 * cell_.capacity);
    const Ref larger = arena_.allocate(capacity * sizeof(Record));
    if (cell_.capacity != 0) {
      std::ranges::copy(records(), arena_.at<Record>(larger));
      arena_.free(cell_.block, cell_.capacity * sizeof(Record));
    }
    cell_ = {larger, cell_.count, capacity};
  }
  ++cell_.count;
  records().back() = record;
  arena_.retain(record.release);
}

void Piece::cut_at(std::uint32_t index) {
  Record& record = records()[index];
  if (span.covers(record.span)) {
    arena_.drop(record.release);
    record = records().back();
    --cell_.count;
  } else if (span.begin <= record.span.begin) {
    record.span.begin = span.end;
  } else if (span.end >= record.span.end) {
    record.span.end = span.begin;
  } else {
    Record tail = record;
    tail.span.begin = span.end;
    record.span.end = span.begin;
    append(tail);
  }
}

void Piece::amend(FunctionRef<bool(const Record&)> chosen, FunctionRef<void(Record&)> change) {
  for (std::uint32_t index = cell_.count; index-- > 0;) {
    Record& record = records()[index];
    if (!record.span.overlaps(span) || !chosen(record)) {
      continue;
    }
    if (span.covers(record.span)) {
      change(record);
      continue;
    }
    Record changed = record;
    changed.span = record.span.within(span);
    change(changed);
    cut_at(index);
    append(changed);
  }
}

struct Shadow::Chunk {
  SharedLock lock;
  Cell cell;
};

Shadow::Chunk* Shadow::find_chunk(std::uint64_t address, bool create) {
  const std::uint64_t page = address / kPageBytes;
  auto& [recent_page, recent_chunks] = recent_pages_[page % recent_pages_.size()];
  if (recent_chunks != nullptr && recent_page == page) {
    return recent_chunks + address / kChunkBytes % kChunksPerPage;
  }
  auto* directory = table_at<std::atomic<Ref>>(
      arena_, root_[page / kPagesPerDirectory % kRootEntries], kPagesPerDirectory, create);
  if (directory == nullptr) {
    return nullptr;
  }
  auto* chunks =
      table_at<Chunk>(arena_, directory[page % kPagesPerDirectory], kChunksPerPage, create);
  recent_page = page;
  recent_chunks = chunks;
  return chunks == nullptr ? nullptr : chunks + address / kChunkBytes % kChunksPerPage;
}

void Shadow::visit(Span span, Visitor visitor) {
  for (std::uint64_t at = round_down(span.begin, kChunkBytes); at < span.end; at += kChunkBytes) {
    Span bounds{at, at + kChunkBytes};
    Chunk& chunk = *find_chunk(at, true);
    const std::lock_guard held(chunk.lock);
    const Span part = span.within(bounds);
    // Most accesses lie within one cell.
    Cell* cell = &chunk.cell;
    while (divided(*cell)) {
      const int shift = std::countr_zero(bounds.bytes() / kParts);
      const std::uint64_t index = (part.begin - bounds.begin) >> shift;
      if (part.end > part_of(bounds, index).end) {
        break;
      }
      cell = arena_.at<Cell>(cell->block) + index;
      bounds = part_of(bounds, index);
    }
    visit_cell(*cell, bounds, part, visitor);
  }
}

void Shadow::clear(Span span, FunctionRef<void(const Record&)> last_look) {
  for (std::uint64_t at = round_down(span.begin, kChunkBytes); at < span.end;) {
    Chunk* chunk = find_chunk(at, false);
    if (chunk == nullptr) {
      at = round_down(at, kPageBytes) + kPageBytes;
      continue;
    }
    const Span bounds{at, at + kChunkBytes};
    const std::lock_guard held(chunk->lock);
    visit_cell(chunk->cell, bounds, span.within(bounds), [&](Piece& piece) {
      piece.cut([&](const Record& record) {
        last_look(record);
        return true;
      });
    });
    at = bounds.end;
  }
}

void Shadow::visit_cell(Cell& cell, Span bounds, Span span, Visitor visitor) {
  if (!divided(cell)) {
    const std::uint32_t before = cell.count;
    arena_.prefetch(cell.block, (cell.count + 1) * sizeof(Record));
    Piece piece(arena_, cell, span);
    visitor(piece);
    if (cell.count > before && cell.count >= kCrowd) {
      divide_if_crowded(cell, bounds);
    }
    return;
  }
  const int shift = std::countr_zero(bounds.bytes() / kParts);
  const std::uint64_t last = (span.end - 1 - bounds.begin) >> shift;
  for (std::uint64_t index = (span.begin - bounds.begin) >> shift; index <= last; ++index) {
    const Span part = part_of(bounds, index);
    visit_cell(arena_.at<Cell>(cell.block)[index], part, span.within(part), visitor);
  }
  if (span == bounds) {
    unite_if_uniform(cell, bounds);
  }
}

void Shadow::divide_if_crowded(Cell& cell, Span bounds) {
  if (bounds.bytes() == kSmallestCellBytes) {
    return;
  }
  // Dividing copies each record into every part that it reaches, so it pays only for small ones.
  const std::span<const Record> records = Piece(arena_, cell, bounds).records();
  std::uint64_t covered = 0;
  for (const Record& record : records) {
    covered += record.span.bytes();
  }
  if (covered > records.size() * bounds.bytes() / 8) {
    return;
  }
  const Ref parts = arena_.allocate_zeroed(kParts * sizeof(Cell));
  for (std::uint64_t index = 0; index < kParts; ++index) {
    Piece part(arena_, arena_.at<Cell>(parts)[index], part_of(bounds, index));
    for (Record record : records) {
      record.span = record.span.within(part.span);
      if (!record.span.empty()) {
        part.append(record);
      }
    }
  }
  release_records(cell);
  cell.block = parts;
}

// After one access has replaced all that the parts held, or after they were cleared.
void Shadow::unite_if_uniform(Cell& cell, Span bounds) {
  const std::span<Cell> parts(arena_.at<Cell>(cell.block), kParts);
  const auto only_record = [&](const Cell& part) { return *arena_.at<Record>(part.block); };
  const auto uniform = [&](const Cell& part) {
    if (divided(part) || part.count > 1 || part.count != parts[0].count) {
      return false;
    }
    return part.count == 0 || (only_record(part).span.bytes() == bounds.bytes() / kParts &&
                               only_record(part).alike(only_record(parts[0])));
  };
  if (!std::ranges::all_of(parts, uniform)) {
    return;
  }
  Cell united{};
  if (parts[0].count == 1) {
    Record record = only_record(parts[0]);
    record.span = bounds;
    Piece(arena_, united, bounds).append(record);
  }
  for (Cell& part : parts) {
    release_records(part);
  }
  arena_.free(cell.block, kParts * sizeof(Cell));
  cell = united;
}

void Shadow::release_records(Cell& cell) {
  for (const Record& record : Piece(arena_, cell, {}).records()) {
    arena_.drop(record.release);
  }
  if (cell.capacity != 0) {
    arena_.free(cell.block, cell.capacity * sizeof(Record));
  }
  cell = {};
}

}  // namespace shmsim::checker
