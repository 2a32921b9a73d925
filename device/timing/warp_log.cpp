#include "device/timing/warp_log.h"

#include <algorithm>

namespace shmsim {
namespace {

// The steps are the compiled code's, which all cores share. One thread runs them all.
std::vector<abi::ThreadStep*>& steps_run() {
  static auto* const steps = new std::vector<abi::ThreadStep*>;
  return *steps;
}

}  // namespace

void WarpLog::note_step(abi::ThreadStep& step) { steps_run().push_back(&step); }

void WarpLog::leave_lane() {
  for (abi::ThreadStep* step : steps_run()) {
    if (step->slot >= steps_.size() || steps_[step->slot].step != step) {
      step->slot = static_cast<std::uint32_t>(std::ranges::find(steps_, step, &StepRuns::step) -
                                              steps_.begin());
      if (step->slot == steps_.size()) {
        steps_.push_back({step, {}});
      }
    }
    steps_[step->slot].runs[lane_] += std::exchange(step->runs, 0);
  }
  steps_run().clear();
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
  place = {access.site, access.callers, access.space, access.mode, {}, std::move(place.accesses)};
  place.accesses.clear();
  return place;
}

// The host's compiler takes an aligned struct apart, which a card moves whole.
bool WarpLog::widens_last_access(const Place& place, const LaneAccess& access) {
  if (&place != last_place_ || access.address != last_end_ ||
      access.address + access.bytes > last_start_ + last_alignment_) {
    return false;
  }
  last_end_ += access.bytes;
  WarpAccess& whole = accesses_[place.accesses[place.made[lane_] - 1]];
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
  const std::uint32_t turn = place.made[lane_]++;
  if (turn == place.accesses.size()) {
    place.accesses.push_back(static_cast<std::uint32_t>(access_count_));
    accesses_.resize(std::max(accesses_.size(), ++access_count_));
    WarpAccess& fresh = accesses_[access_count_ - 1];
    fresh.first = access;
    fresh.lanes = 0;
  }
  WarpAccess& whole = accesses_[place.accesses[turn]];
  whole.first.bytes = std::max(whole.first.bytes, access.bytes);
  whole.lane_addresses[whole.lanes++] = access.address;
}

abi::ThreadStep WarpLog::total_steps() const {
  abi::ThreadStep total{};
  for (const auto& [step, lane_runs] : steps_) {
    const std::uint32_t runs = std::ranges::max(lane_runs);
    total.instructions += runs * step->instructions;
    total.divisions += runs * step->divisions;
    total.functions += runs * step->functions;
    total.periodic_functions += runs * step->periodic_functions;
    total.ub_accesses += runs * step->ub_accesses;
    total.load_depth += runs * step->load_depth;
  }
  return total;
}

void WarpLog::clear() {
  steps_.clear();
  place_count_ = 0;
  access_count_ = 0;
}

}  // namespace shmsim
