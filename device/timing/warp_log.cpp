#include "device/timing/warp_log.h"

#include <algorithm>
#include <bit>

uint32_t shmsim_turn_bit = 1;

namespace shmsim {
namespace {

// The steps are the compiled code's, which all cores share. One thread runs them all.
std::vector<abi::ThreadStep*>& steps_run() {
  static auto* const steps = new std::vector<abi::ThreadStep*>;
  return *steps;
}

template <typename Entry>
Entry& grown_to(std::vector<Entry>& entries, std::uint32_t index) {
  if (index >= entries.size()) {
    entries.resize(index + 1);
  }
  return entries[index];
}

}  // namespace

void WarpLog::note_step(abi::ThreadStep& step) { steps_run().push_back(&step); }

void WarpLog::enter_lane(std::uint32_t lane) {
  lane_ = lane;
  shmsim_turn_bit = turns_[lane_turns_[lane]].bit;
}

std::uint32_t WarpLog::Runs::of_warp() const {
  return std::max(of_busiest_lane, static_cast<std::uint32_t>(std::popcount(turn_bits)));
}

WarpLog::StepRuns& WarpLog::runs_of(abi::ThreadStep& step) {
  if (step.slot >= step_count_ || steps_[step.slot].step != &step) {
    const auto known = std::span(steps_).first(step_count_);
    step.slot = static_cast<std::uint32_t>(std::ranges::find(known, &step, &StepRuns::step) -
                                           known.begin());
    if (step.slot == step_count_) {
      steps_.resize(std::max(steps_.size(), ++step_count_));
      steps_[step.slot].step = &step;
      steps_[step.slot].by_batch.clear();
    }
  }
  return steps_[step.slot];
}

void WarpLog::take_steps() {
  const std::uint32_t batch = turns_[lane_turns_[lane_]].batch;
  for (abi::ThreadStep* step : steps_run()) {
    Runs& runs = grown_to(runs_of(*step).by_batch, batch);
    if (lane_ != runs.last_lane) {
      if (lane_ < runs.last_lane) {
        runs.before_this_round = runs.of_busiest_lane;
      }
      runs.of_last_lane = runs.before_this_round;
      runs.last_lane = lane_;
    }
    runs.of_last_lane += std::exchange(step->runs, 0);
    const std::uint32_t new_turns = std::exchange(step->turn_bits, 0) & ~runs.turn_bits;
    if (new_turns != 0 || runs.of_last_lane > runs.of_busiest_lane) {
      const std::uint32_t before = runs.of_warp();
      runs.turn_bits |= new_turns;
      runs.of_busiest_lane = std::max(runs.of_busiest_lane, runs.of_last_lane);
      add_runs(total_, *step, runs.of_warp() - before);
    }
  }
  steps_run().clear();
  last_place_ = nullptr;
}

std::uint32_t WarpLog::add_turn(const Turn& turn) {
  turns_.push_back(turn);
  return static_cast<std::uint32_t>(turns_.size() - 1);
}

// The log may have begun inside the loop.
std::uint32_t WarpLog::outer_turn(std::uint32_t turn) {
  if (turns_[turn].outer == kNone) {
    const std::uint32_t outer = add_turn({.batch = ++last_batch_});
    turns_[turn].outer = outer;
  }
  return turns_[turn].outer;
}

std::uint32_t WarpLog::turn_after(std::uint32_t turn, abi::LoopMove move) {
  if (move == abi::LoopMove::leaves) {
    return outer_turn(turn);
  }
  const bool enters = move == abi::LoopMove::enters;
  const auto link = enters ? &Turn::first_inner : &Turn::next;
  if (turns_[turn].*link == kNone) {
    const std::uint32_t outer = enters ? turn : outer_turn(turn);
    const std::uint32_t bit = enters ? 1 : std::rotl(turns_[turn].bit, 1);
    const std::uint32_t added =
        add_turn({bit == 1 ? ++last_batch_ : turns_[turn].batch, bit, outer});
    turns_[turn].*link = added;
  }
  return turns_[turn].*link;
}

void WarpLog::note(abi::LoopMove move) {
  std::uint32_t& turn = lane_turns_[lane_];
  const std::uint32_t after = turn_after(turn, move);
  if (turns_[after].batch != turns_[turn].batch) {
    take_steps();
  }
  turn = after;
  shmsim_turn_bit = turns_[after].bit;
  last_place_ = nullptr;
}

WarpLog::Place& WarpLog::place_of(const LaneAccess& access) {
  for (Place& place : std::span(places_).first(place_count_)) {
    if (place.site == access.site && place.mode == access.mode && place.space == access.space &&
        place.callers == access.callers) {
      return place;
    }
  }
  last_place_ = nullptr;
  places_.resize(std::max(places_.size(), place_count_ + 1));
  Place& place = places_[place_count_++];
  place = {access.site, access.callers, access.space, access.mode, std::move(place.by_turn)};
  place.by_turn.clear();
  return place;
}

// The host's compiler takes an aligned struct apart, which a card moves whole.
bool WarpLog::widens_last_access(const Place& place, const LaneAccess& access) {
  if (&place != last_place_ || access.address != last_end_ ||
      access.address + access.bytes > last_start_ + last_alignment_) {
    return false;
  }
  last_end_ += access.bytes;
  WarpAccess& whole = accesses_[last_access_];
  whole.first.bytes = std::max(whole.first.bytes, last_end_ - last_start_);
  return true;
}

void WarpLog::note(const LaneAccess& access) {
  Place& place = place_of(access);
  if (widens_last_access(place, access)) {
    return;
  }
  last_place_ = &place;
  last_start_ = access.address;
  last_end_ = access.address + access.bytes;
  last_alignment_ = access.how.alignment;
  // Room comes first, since `link` may point into it.
  if (access_count_ == accesses_.size()) {
    accesses_.emplace_back();
    links_.emplace_back();
  }
  Visits& visits = grown_to(place.by_turn, lane_turns_[lane_]);
  std::uint32_t* link =
      visits.last_lane == lane_ ? &links_[visits.of_last_lane].next : &visits.first;
  while (*link != kNone && (links_[*link].lane_bits >> lane_ & 1) != 0) {
    link = &links_[*link].next;
  }
  if (*link == kNone) {
    *link = static_cast<std::uint32_t>(access_count_++);
    links_[*link] = {kNone, 0};
    accesses_[*link].first = access;
    accesses_[*link].lanes = 0;
  }
  last_access_ = visits.of_last_lane = *link;
  visits.last_lane = lane_;
  links_[last_access_].lane_bits |= 1U << lane_;
  WarpAccess& whole = accesses_[last_access_];
  whole.first.bytes = std::max(whole.first.bytes, access.bytes);
  whole.lane_addresses[whole.lanes++] = access.address;
}

void WarpLog::clear() {
  turns_.assign(1, {});
  last_batch_ = 0;
  lane_turns_ = {};
  shmsim_turn_bit = 1;
  total_ = {};
  step_count_ = 0;
  place_count_ = 0;
  access_count_ = 0;
}

}  // namespace shmsim
