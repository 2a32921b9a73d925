#include "observers/checker/history/clock.h"

#include <algorithm>
#include <boost/smart_ptr/make_local_shared.hpp>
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

// Whether `ticks` has news for one who knows `known`.
bool exceeds(std::span<const Tick> ticks, std::span<const Tick> known) {
  constexpr std::size_t kStep = 4 * kTicksPerVector;
  const std::size_t common = std::min(ticks.size(), known.size());
  std::size_t lane = 0;
  for (; lane + kStep <= common; lane += kStep) {
    const auto above = [&](std::size_t vector) {
      const std::size_t at = lane + vector * kTicksPerVector;
      return vector_at(&ticks[at]) > vector_at(&known[at]);
    };
    const auto any = above(0) | above(1) | above(2) | above(3);
    if ((any[0] | any[1] | any[2] | any[3]) != 0) {
      return true;
    }
  }
  for (; lane < ticks.size(); ++lane) {
    if (ticks[lane] > (lane < common ? known[lane] : 0)) {
      return true;
    }
  }
  return false;
}

void take_maximum(Tick* into, std::span<const Tick> ticks) {
  std::size_t lane = 0;
  for (; lane + kTicksPerVector <= ticks.size(); lane += kTicksPerVector) {
    const TickVector ours = vector_at(into + lane);
    const TickVector theirs = vector_at(&ticks[lane]);
    const TickVector larger = ours > theirs ? ours : theirs;
    std::memcpy(into + lane, &larger, sizeof(larger));
  }
  for (; lane < ticks.size(); ++lane) {
    into[lane] = std::max(into[lane], ticks[lane]);
  }
}

std::span<const Tick> ticks_of(const ClockRow* row, std::size_t first = 0) {
  return row != nullptr && first < row->ticks.size() ? std::span(row->ticks).subspan(first)
                                                     : std::span<const Tick>();
}

bool row_exceeds(const ClockRow* row, const ClockRow* known) {
  return row != known && exceeds(ticks_of(row), ticks_of(known));
}

bool known_to_include(const ClockTable& table, const ClockTable& other) {
  return table.includes[0] == other.version || table.includes[1] == other.version;
}

// Compares, and remembers a yes: the pipes of a core ask the same question one after another.
bool includes(ClockTable& table, const ClockTable& other) {
  for (std::size_t process = 0; process < other.rows.size(); ++process) {
    if (row_exceeds(other.rows[process].get(),
                    process < table.rows.size() ? table.rows[process].get() : nullptr)) {
      return false;
    }
  }
  table.includes = {other.version, table.includes[0]};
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

template <typename Part, typename... From>
boost::local_shared_ptr<Part> make_part(const From&... from) {
  return boost::allocate_local_shared<Part>(Pooled<Part>(), from...);
}

std::uint64_t next_version() {
  static std::uint64_t last = 0;
  return ++last;
}

}  // namespace

void Clock::move_to(Lane first, Lane width) {
  fold_patches();
  if (exceeds(own_ticks(), ticks_of(row(ProcessIndex::self), first_))) {
    merge(ProcessIndex::self, first_, own_ticks());
  }
  first_ = first;
  width_ = width;
  own_ = {};
  refresh_own();
}

void Clock::join(const Clock& other) {
  if (other.table_ && other.table_ != table_) {
    join_table(other.table_);
    refresh_own();
  }
  if (other.patches_ && other.patches_ != patches_) {
    join_patches(other);
  }
  raise(ProcessIndex::self, other.first_, other.own_ticks());
}

void Clock::raise(ProcessIndex process, Lane first, std::span<const Tick> ticks) {
  if (process == ProcessIndex::self && first == first_ && ticks.size() == width_) {
    take_maximum(own_.data(), ticks);
  } else if (has_news(process, first, ticks)) {
    patch(process, first, ticks);
    if (process == ProcessIndex::self) {
      refresh_own();
    }
  }
}

bool Clock::is_in_patch(Epoch epoch) const {
  return std::ranges::any_of(patches(), [&](const ClockPatch& known) {
    const Lane lane = epoch.lane - known.first;
    return known.process == epoch.process && lane < known.width &&
           epoch.tick <= known.all_ticks[lane];
  });
}

bool Clock::has_news(ProcessIndex process, Lane first, std::span<const Tick> ticks) const {
  for (const ClockPatch& known : patches()) {
    if (known.process == process && known.first == first && !exceeds(ticks, known.ticks())) {
      return false;
    }
  }
  return exceeds(ticks, ticks_of(row(process), first));
}

void Clock::patch(ProcessIndex process, Lane first, std::span<const Tick> ticks) {
  const auto is_same = [&](const ClockPatch& known) {
    return known.process == process && known.first == first && known.width == ticks.size();
  };
  auto index =
      static_cast<std::size_t>(std::ranges::find_if(patches(), is_same) - patches().begin());
  if (index == ClockPatches::kMost) {
    fold_patches();
    index = 0;
  }
  if (patches_.local_use_count() != 1) {
    patches_ = patches_ ? make_part<ClockPatches>(*patches_) : make_part<ClockPatches>();
  }
  if (index == patches_->count) {
    patches_->all[patches_->count++] = {process, first, static_cast<Lane>(ticks.size()), {}};
  }
  take_maximum(patches_->all[index].all_ticks.data(), ticks);
}

// The table has been joined. The pipes of a core take the same patches over, one after another.
void Clock::join_patches(const Clock& other) {
  if (std::ranges::none_of(patches(), [&](const ClockPatch& own) {
        return other.has_news(own.process, own.first, own.ticks());
      })) {
    patches_ = other.patches_;
    return refresh_own();
  }
  for (const ClockPatch& theirs : other.patches()) {
    raise(theirs.process, theirs.first, theirs.ticks());
  }
}

void Clock::fold_patches() {
  for (const ClockPatch& known : patches()) {
    merge(known.process, known.first, known.ticks());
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
  if (!exceeds(ticks, ticks_of(known))) {
    if (known != nullptr) {
      known->covers.clear();
      known->covers.keep(arena, arena.retain(published));
    }
    return;
  }
  if (exceeds(ticks_of(known), ticks)) {
    merge(process, 0, ticks);
  } else {
    row_to_change(process) = copy_of(process, arena, published);
  }
  refresh_own();
}

std::shared_ptr<ClockRow>& Clock::row_to_change(ProcessIndex process) {
  if (!table_) {
    table_ = make_part<ClockTable>();
  } else if (table_.local_use_count() > 1) {
    table_ = make_part<ClockTable>(*table_);
    table_->includes = {table_->version, table_->includes[0]};
  }
  table_->version = next_version();
  table_->published.clear();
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
  take_maximum(&changed->ticks[first], ticks);
}

void Clock::join_table(const boost::local_shared_ptr<ClockTable>& other) {
  if (table_ && known_to_include(*table_, *other)) {
    return;
  }
  if (!table_ || known_to_include(*other, *table_) || includes(*other, *table_)) {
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
  table_->includes = {other->version, table_->includes[0]};
}

void Clock::refresh_own() {
  const std::span<const Tick> known = ticks_of(row(ProcessIndex::self), first_);
  take_maximum(own_.data(), known.first(std::min<std::size_t>(known.size(), width_)));
  for (const ClockPatch& patch : patches()) {
    const int end = std::min(first_ + width_, patch.first + patch.width);
    for (int lane = std::max(first_, patch.first);
         patch.process == ProcessIndex::self && lane < end; ++lane) {
      own_[lane - first_] = std::max(own_[lane - first_], patch.all_ticks[lane - patch.first]);
    }
  }
}

}  // namespace shmsim::checker
