#include "device/job/board.h"

namespace shmsim {
namespace {

constexpr std::uint64_t kSlotsAt = round_up(sizeof(BoardHeader), alignof(Slot));

}  // namespace

std::uint64_t Board::bytes_for(std::uint32_t members) {
  return kSlotsAt + members * (sizeof(Slot) + sizeof(Picture));
}

Board::Board(std::byte* memory, PeId self, std::uint32_t members)
    : self_(self),
      header_(reinterpret_cast<BoardHeader*>(memory)),
      slots_(reinterpret_cast<Slot*>(memory + kSlotsAt), members),
      pictures_(reinterpret_cast<Picture*>(memory + kSlotsAt + slots_.size_bytes())) {}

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
  for (std::uint32_t pe = 0; pe < members(); ++pe) {
    ring(PeId{pe});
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

void Board::retire(PeId pe) const {
  std::atomic<std::uint32_t>& bell = slot(pe).bell;
  std::uint32_t word = bell.load();
  while (!bell.compare_exchange_weak(word, (word | kRetired) & ~kIdle)) {
  }
  if ((word & (kIdle | kRetired)) == 0) {
    ++header_->idle_count;
  }
  // It may have been the last that the others waited for, so one of them must look again.
  for (std::uint32_t other = 0; other < members(); ++other) {
    if (!is_retired(slots_[other])) {
      ring(PeId{other});
      return;
    }
  }
}

void Board::come_out_of_retirement() const {
  --header_->idle_count;
  own().bell &= ~kRetired;
}

}  // namespace shmsim
