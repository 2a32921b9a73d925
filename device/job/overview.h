// A job's board as a whole. Each island has a board on which only its own PEs' slots are in use.
#pragma once

#include <optional>
#include <vector>

#include "device/job/board.h"

namespace shmsim {

// On one host it shows the board itself. On several it is a copy, whose last progress and
// rendezvous are on this host's wall clock; making it passes on an ending that another island has.
class Overview {
 public:
  explicit Overview(const Board& board, request::Look look = {.wants_slots = true});

  std::span<const Slot> slots() const { return slots_; }
  // If two overviews in a row have all idle after as many rings, all were idle in between.
  bool all_idle() const { return whole_.all_idle; }
  std::uint64_t rings() const { return whole_.rings; }
  // Of another island that is not idle, if there is one.
  std::optional<IslandId> busy_island() const { return busy_island_; }
  // It changes whenever any PE does real work.
  std::uint64_t progress_mark() const { return progress_mark_; }
  WallClock::time_point last_progress() const { return whole_.last_progress; }
  WallClock::time_point last_rendezvous() const { return whole_.last_rendezvous; }

 private:
  void add(Bytes island, const Board& board);

  std::vector<Slot> copy_;
  std::span<Slot> slots_;
  IslandState whole_{.all_idle = true};
  std::uint64_t progress_mark_ = 0;
  std::optional<IslandId> busy_island_;
};

// One of the locks that a whole job shares.
class JobLock {
 public:
  JobLock(const Board& board, JobLockId id) : board_(board), id_(id) {}

  void lock() const;
  bool try_lock() const;
  void unlock() const;

 private:
  SharedLock& on_one_host() const { return board_.header().locks[raw(id_)]; }

  const Board& board_;
  JobLockId id_;
};

// Carries out a request on each island's board, or on that of one PE.
template <typename Request>
void tell_all_islands(const Board& board, const Request& request) {
  board.serve(request);
  if (Channel* channel = board.channel()) {
    channel->ask_each(channel->others(), request);
  }
}
template <typename Request>
void tell_island_of(const Board& board, const Request& request) {
  if (board.is_here(request.pe)) {
    board.serve(request);
  } else {
    board.channel()->post(board.island_of(request.pe), request);
  }
}

}  // namespace shmsim
