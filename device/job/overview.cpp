#include "device/job/overview.h"

#include <algorithm>
#include <cstring>

namespace shmsim {

Overview::Overview(const Board& board, request::Look look) : slots_(board.slots()) {
  Channel* channel = board.channel();
  if (channel == nullptr) {
    whole_ = board.state();
    progress_mark_ = whole_.last_progress.time_since_epoch().count();
    return;
  }
  slots_ = copy_ = std::vector<Slot>(look.wants_slots ? slots_.size() : 0);
  channel->ask_each(channel->others(), look, {}, [&](Bytes island) { add(island, board); });
  std::vector<std::byte> own;
  board.serve(look, own);
  add(own, board);
}

void Overview::add(Bytes island, const Board& board) {
  const auto state = take<IslandState>(island);
  const WallTime shift = WallClock::now() - state.now;
  whole_.all_idle &= state.all_idle;
  if (!state.all_idle && state.island != board.island_of(board.self())) {
    busy_island_ = state.island;
  }
  whole_.rings += state.rings;
  whole_.last_progress = std::max(whole_.last_progress, state.last_progress + shift);
  whole_.last_rendezvous = std::max(whole_.last_rendezvous, state.last_rendezvous + shift);
  progress_mark_ += state.last_progress.time_since_epoch().count();
  if (state.ending.cause != Ending::Cause::none) {
    board.offer(board.translate(state.ending));
  }
  while (!island.empty()) {
    Slot& slot = slots_[raw(take<PeId>(island))];
    std::memcpy(static_cast<void*>(&slot), island.data(), sizeof slot);
    island = island.subspan(sizeof slot);
  }
}

void JobLock::lock() const {
  if (Channel* channel = board_.channel()) {
    channel->ask<bool>(IslandId::root, request::Lock{id_, true});
  } else {
    on_one_host().lock();
  }
}

bool JobLock::try_lock() const {
  Channel* channel = board_.channel();
  return channel != nullptr ? channel->ask<bool>(IslandId::root, request::Lock{id_, false})
                            : on_one_host().try_lock();
}

void JobLock::unlock() const {
  if (Channel* channel = board_.channel()) {
    channel->post(IslandId::root, request::Unlock{id_});
    Channel::settle();
  } else {
    on_one_host().unlock();
  }
}

}  // namespace shmsim
