#include "device/job/board.h"

#include <algorithm>

namespace shmsim {
namespace {

constexpr std::uint64_t kSlotsAt = round_up(sizeof(BoardHeader), alignof(Slot));

}  // namespace

std::uint64_t Board::bytes_for(std::uint32_t members) {
  return kSlotsAt + members * (sizeof(Slot) + sizeof(Picture));
}

Board::Board(std::byte* memory, PeId self, std::vector<IslandId> islands, Channel* channel)
    : self_(self),
      islands_(std::move(islands)),
      channel_(channel),
      header_(reinterpret_cast<BoardHeader*>(memory)),
      slots_(reinterpret_cast<Slot*>(memory + kSlotsAt), islands_.size()),
      pictures_(reinterpret_cast<Picture*>(memory + kSlotsAt + slots_.size_bytes())) {
  for (std::uint32_t pe = 0; pe < members(); ++pe) {
    if (is_here(PeId{pe})) {
      here_.push_back(PeId{pe});
    }
  }
}

Ending Board::offer(Ending ending) const {
  Ending first{};
  return header_->ending.compare_exchange_strong(first, ending) ? ending : first;
}

Ending Board::translate(Ending ending) const {
  constexpr unsigned kProcessBits = 22;  // Linux has no higher numbers.
  ending.process ^= static_cast<int>(raw(island_of(self_)) << kProcessBits);
  return ending;
}

void Board::declare_over() const {
  if (!header_->is_over.exchange(true)) {
    ring_all();
  }
}

IslandState Board::state() const {
  return {.island = island_of(self_),
          .all_idle = all_idle(),
          .now = WallClock::now(),
          .last_progress = WallClock::time_point(WallTime(header_->progress_at)),
          .last_rendezvous = header_->last_rendezvous,
          .ending = translate(header_->ending)};
}

void Board::serve(const request::Look& request, std::vector<std::byte>& answer) const {
  const auto count_rings = [&] {
    std::uint64_t rings = 0;
    for (const PeId pe : here_) {
      rings += slot(pe).bell >> kCountShift;
    }
    return rings;
  };
  const std::uint64_t rings = count_rings();
  const bool was_idle = all_idle();
  const auto shown = std::span(here_).first(request.wants_slots ? here_.size() : 0);
  answer.resize(sizeof(IslandState) + shown.size() * (sizeof(PeId) + sizeof(Slot)));
  std::byte* next = answer.data() + sizeof(IslandState);
  for (const PeId pe : shown) {
    next = copy_bytes(bytes_of(pe), next);
    next = copy_bytes(std::as_bytes(std::span(&slot(pe), 1)), next);
  }
  IslandState whole = state();
  whole.rings = count_rings();
  whole.all_idle = was_idle && whole.rings == rings;
  copy_bytes(bytes_of(whole), answer.data());
}

EarliestWork Board::work_of(Slot& slot, Time excused_before) {
  if (slot.host_work > earliness(excused_before)) {
    slot.host_work = 0;
  }
  // In the opposite order to that in which the PE turns one kind of work into the next.
  return slot.fate == Fate::running
             ? EarliestWork{slot.host_work,
                            std::max({slot.unseen_write.load(), slot.next_work.load()})}
             : EarliestWork{};
}

EarliestWork Board::serve(const request::FindEarliestWork& request) const {
  EarliestWork all;
  for (const PeId pe : here_) {
    all.add(work_of(slot(pe), request.excused_before));
  }
  return all;
}

void Board::serve(const request::ExpectHosts& request) const {
  for (const PeId pe : here_) {
    slot(pe).host_work = earliness(request.time);
  }
}

void Board::serve(const request::Poke& request) const {
  poke(request.pe, request.time);
  if (!request.takes_turns || slot(request.pe).is_guest) {
    ring(request.pe);
  }
}

void Board::serve(const request::GrantTurn& request) const {
  slot(request.pe).grant = request.grant;
  slot(request.pe).granted = 1;
  ring(request.pe);
}

void Board::serve(const request::RingAll& request) const {
  header_->picture_round += request.wants_picture ? 1 : 0;
  ring_all();
}

void Board::ring(PeId pe) const {
  std::atomic<std::uint32_t>& bell = slot(pe).bell;
  std::uint32_t word = bell.load();
  while (!bell.compare_exchange_weak(word, (word + (1U << kCountShift)) & ~(kIdle | kAsleep))) {
  }
  if ((word & kIdle) != 0) {
    --header_->idle_count;
  }
  if ((word & kAsleep) != 0) {
    futex_wake(bell);
  }
}

void Board::ring_all() const {
  std::ranges::for_each(here_, [&](PeId pe) { ring(pe); });
}

void Board::ring_any() const {
  const auto any = std::ranges::find_if(here_, [&](PeId pe) { return !is_retired(slot(pe)); });
  if (any != here_.end()) {
    ring(*any);
  }
}

bool Board::set_unless_rung(std::uint32_t rings, std::uint32_t bit, std::uint32_t& word) const {
  word = own().bell.load();
  while (word >> kCountShift == rings) {
    if (own().bell.compare_exchange_weak(word, word | bit)) {
      return true;
    }
  }
  return false;
}

bool Board::become_idle(std::uint32_t rings) const {
  std::uint32_t before = 0;
  if (is_retired(own()) || !set_unless_rung(rings, kIdle, before)) {
    return false;
  }
  ++header_->idle_count;
  return true;
}

bool Board::sleep(std::uint32_t rings, WallTime limit) const {
  std::uint32_t before = 0;
  if (set_unless_rung(rings, kAsleep, before)) {
    futex_wait(own().bell, before | kAsleep, limit);
  }
  return this->rings() != rings;
}

// A few PEs keep watch for the job, and the rest look so rarely that a job of any size costs about
// as much while it is idle.
WallTime Board::longest_sleep(PeId pe) const {
  constexpr std::uint32_t kWatchers = 4;
  constexpr std::uint32_t kLooksPerInterval = 8;
  return patience::kLook * (raw(pe) < kWatchers ? 1 : std::max(1U, members() / kLooksPerInterval));
}

bool Board::has_stopped_member() const {
  const WallClock::time_point now = WallClock::now();
  return std::ranges::any_of(here_, [&](PeId pe) {
    const Slot& member = slot(pe);
    const bool visits = member.is_guest && member.fate == Fate::running;
    const WallTime interval = is_idle(member) ? longest_sleep(pe) : patience::kLook;
    return (visits || !is_retired(member)) &&
           now - WallClock::time_point(WallTime(member.heartbeat)) >=
               interval + patience::kLateLook;
  });
}

void Board::retire(PeId pe) const {
  std::atomic<std::uint32_t>& bell = slot(pe).bell;
  std::uint32_t word = bell.load();
  while (!bell.compare_exchange_weak(word, (word | kRetired) & ~kIdle)) {
  }
  if ((word & (kIdle | kRetired)) == 0) {
    ++header_->idle_count;
  }
  ring_any();  // It may have been the last that the others waited for, so one must look again.
}

void Board::come_out_of_retirement() const {
  --header_->idle_count;
  own().bell &= ~kRetired;
}

}  // namespace shmsim
