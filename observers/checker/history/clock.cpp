#include "observers/checker/history/clock.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace shmsim::checker {
namespace {

// Rows are long, and the compiler's own vectorising depends on its optimisation level.
using TickVector = Tick __attribute__((vector_size(16)));
constexpr std::size_t kTicksPerVector = sizeof(TickVector) / sizeof(Tick);

TickVector vector_at(const Tick* ticks) {
  TickVector vector;
  std::memcpy(&vector, ticks, sizeof(vector));
  return vector;
}

using PatchTicks = std::span<const Tick, kLanesPerCore>;
constexpr std::array<Tick, kLanesPerCore> kNoTicks{};
static_assert(kLanesPerCore == 2 * kTicksPerVector);

// Whether `ticks` has news for one who knows `known`.
bool exceeds(PatchTicks ticks, PatchTicks known) {
  const auto above = [&](std::size_t at) { return vector_at(&ticks[at]) > vector_at(&known[at]); };
  const auto any = std::bit_cast<std::array<std::uint64_t, 2>>(above(0) | above(kTicksPerVector));
  return (any[0] | any[1]) != 0;
}

void take_maximum(Tick* into, PatchTicks ticks) {
  for (const std::size_t lane : {std::size_t{0}, kTicksPerVector}) {
    const TickVector ours = vector_at(into + lane);
    const TickVector theirs = vector_at(&ticks[lane]);
    const TickVector larger = ours > theirs ? ours : theirs;
    std::memcpy(into + lane, &larger, sizeof(larger));
  }
}

std::span<const Tick> ticks_of(const ClockRow* row) {
  return row != nullptr ? std::span(row->ticks) : std::span<const Tick>();
}

PatchTicks patch_in(std::span<const Tick> row, std::size_t first) {
  return first < row.size() ? row.subspan(first).first<kLanesPerCore>() : PatchTicks(kNoTicks);
}

bool row_exceeds(std::span<const Tick> row, std::span<const Tick> known) {
  for (std::size_t first = 0; first < row.size(); first += kLanesPerCore) {
    if (exceeds(patch_in(row, first), patch_in(known, first))) {
      return true;
    }
  }
  return false;
}

bool row_exceeds(const ClockRow* row, const ClockRow* known) {
  return row != known && row_exceeds(ticks_of(row), ticks_of(known));
}

// Compares, and remembers a yes.
bool includes(ClockTable& table, const ClockTable& other) {
  for (std::size_t process = 0; process < other.rows.size(); ++process) {
    if (row_exceeds(other.rows[process].get(),
                    process < table.rows.size() ? table.rows[process].get() : nullptr)) {
      return false;
    }
  }
  table.lineage.note_included(other.lineage);
  return true;
}

// The cores of a process all take the same row, one after another, and so can share one copy.
std::shared_ptr<ClockRow> copy_of(ProcessIndex process, Arena& arena, Ref published) {
  static auto& latest = *new std::vector<std::weak_ptr<ClockRow>>;
  latest.resize(std::max<std::size_t>(latest.size(), raw(process) + 1));
  std::shared_ptr<ClockRow> copy = latest[raw(process)].lock();
  if (!copy || copy->published.find(arena) != published) {
    const std::span<const Tick> ticks = arena.node(published).words();
    latest[raw(process)] = copy =
        std::make_shared<ClockRow>(ClockRow{{ticks.begin(), ticks.end()}});
    copy->published.keep(arena, arena.retain(published));
  }
  return copy;
}

// A part that other clocks share is copied first.
template <typename Part>
Part& part_to_change(Shared<Part>& part) {
  if (!part) {
    part = new Part;
  } else if (part->use_count() > 1) {
    part = new Part(*part);
    part->lineage.note_included(part->lineage);
  }
  part->lineage.note_change();
  return *part;
}

}  // namespace

ClockPatch ClockPatch::of(Epoch epoch) {
  ClockPatch patch{epoch.process, static_cast<Lane>(epoch.lane & -kLanesPerCore), {}};
  patch.at(epoch.lane) = epoch.tick;
  return patch;
}

void Clock::move_to(Lane lane) {
  leave_lane();
  own_ = ClockPatch::of({ProcessIndex::self, lane});
  refresh_own();
}

void Clock::leave_lane() {
  fold_patches();
  if (has_lane() && is_news(own_, 0)) {
    merge(ProcessIndex::self, own_.first, own_.ticks);
  }
  own_ = {ProcessIndex::self, kNoLane, {}};
}

void Clock::join(const Clock& other) {
  if (other.table_ && other.table_ != table_) {
    join_table(other.table_);
  }
  if (other.patches_ && other.patches_ != patches_) {
    join_patches(other);
  }
  if (own_.same_lanes(other.own_)) {
    return take_maximum(own_.ticks.data(), other.own_.ticks);
  }
  refresh_own();
  if (other.has_lane()) {
    raise(other.own_);
  }
}

void Clock::raise(const ClockPatch& patch) {
  if (own_.same_lanes(patch)) {
    return take_maximum(own_.ticks.data(), patch.ticks);
  }
  std::size_t index = index_of(patch);
  // The table is farther away, and seldom ahead of a patch.
  if (index < patches().size() ? !exceeds(patch.ticks, patches()[index].ticks)
                               : !is_news(patch, index)) {
    return;
  }
  if (index == ClockPatches::kMost) {
    fold_patches();
    index = 0;
  }
  ClockPatches& changed = part_to_change(patches_);
  if (index == changed.count) {
    changed.all[changed.count++] = patch;
  } else {
    take_maximum(changed.all[index].ticks.data(), patch.ticks);
  }
}

std::size_t Clock::index_of(const ClockPatch& patch) const {
  const std::span<const ClockPatch> all = patches();
  std::size_t index = 0;
  while (index < all.size() && !all[index].same_lanes(patch)) {
    ++index;
  }
  return index;
}

bool Clock::is_news(const ClockPatch& patch, std::size_t index) const {
  return (index == patches().size() || exceeds(patch.ticks, patches()[index].ticks)) &&
         exceeds(patch.ticks, patch_in(ticks_of(row(patch.process)), patch.first));
}

// The table has been joined.
void Clock::join_patches(const Clock& other) {
  if (patches_ && patches_->lineage.includes(other.patches_->lineage)) {
    return;
  }
  if (!patches_ || other.patches_->lineage.includes(patches_->lineage) ||
      std::ranges::none_of(patches(), [&](const ClockPatch& own) {
        return other.is_news(own, other.index_of(own));
      })) {
    patches_ = other.patches_;
    return;
  }
  for (const ClockPatch& theirs : other.patches()) {
    raise(theirs);
  }
}

void Clock::fold_patches() {
  for (const ClockPatch& known : patches()) {
    merge(known.process, known.first, known.ticks);
  }
  patches_.reset();
}

void Clock::raise(ProcessIndex process, Arena& arena, Ref published) {
  ClockRow* known = row(process);
  if (known != nullptr &&
      (known->published.find(arena) == published || known->covers.find(arena) == published)) {
    return;
  }
  const std::span<const Tick> ticks = arena.node(published).words();
  if (!row_exceeds(ticks, ticks_of(known))) {
    if (known != nullptr) {
      known->covers.replace(arena, published);
    }
    return;
  }
  if (row_exceeds(ticks_of(known), ticks)) {
    merge(process, 0, ticks);
  } else {
    row_to_change(process) = copy_of(process, arena, published);
  }
  refresh_own();
}

std::shared_ptr<ClockRow>& Clock::row_to_change(ProcessIndex process) {
  part_to_change(table_).published.clear();
  if (raw(process) >= table_->rows.size()) {
    table_->rows.resize(raw(process) + 1);
  }
  return table_->rows[raw(process)];
}

void Clock::merge(ProcessIndex process, Lane first, std::span<const Tick> ticks) {
  std::shared_ptr<ClockRow>& changed = row_to_change(process);
  if (!changed) {
    changed = std::make_shared<ClockRow>();
  } else if (changed.use_count() > 1) {
    changed = std::make_shared<ClockRow>(*changed);
  }
  changed->published.clear();
  changed->ticks.resize(std::max(changed->ticks.size(), first + ticks.size()));
  for (std::size_t lane = 0; lane < ticks.size(); lane += kLanesPerCore) {
    take_maximum(&changed->ticks[first + lane], patch_in(ticks, lane));
  }
}

void Clock::join_table(const Shared<ClockTable>& other) {
  if (table_ && table_->lineage.includes(other->lineage)) {
    return;
  }
  if (!table_ || other->lineage.includes(table_->lineage) || includes(*other, *table_)) {
    table_ = other;
    return;
  }
  for (std::size_t index = 0; index < other->rows.size(); ++index) {
    const auto process = static_cast<ProcessIndex>(index);
    const std::shared_ptr<ClockRow>& theirs = other->rows[index];
    if (!row_exceeds(theirs.get(), row(process))) {
      continue;
    }
    if (row_exceeds(row(process), theirs.get())) {
      merge(process, 0, theirs->ticks);
    } else {
      row_to_change(process) = theirs;
    }
  }
  table_->lineage.note_included(other->lineage);
}

void Clock::refresh_own() {
  if (!has_lane()) {
    return;
  }
  take_maximum(own_.ticks.data(), patch_in(ticks_of(row(ProcessIndex::self)), own_.first));
  if (const std::size_t index = index_of(own_); index < patches().size()) {
    take_maximum(own_.ticks.data(), patches()[index].ticks);
  }
}

}  // namespace shmsim::checker
