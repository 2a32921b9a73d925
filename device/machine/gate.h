#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "device/base/operation.h"
#include "device/machine/agent.h"

namespace shmsim {

// A flag, a counter or a lock that pipes wait at. The nth wait takes the nth set.
class Gate {
 public:
  using Ticket = std::uint64_t;

  Ticket take_ticket() { return tickets_++; }
  bool is_open(Ticket ticket) const { return ticket == passed_ && !sets_.empty(); }
  // Those that no wait has been issued for.
  std::size_t sets_before(Time time) const {
    const auto early =
        std::ranges::count_if(sets_, [&](const Milestone& set) { return set.time <= time; });
    return static_cast<std::size_t>(early) - std::min<std::size_t>(early, tickets_ - passed_);
  }

  void set(Milestone milestone) { sets_.push_back(std::move(milestone)); }

  // It must be open.
  void pass(Agent& waiter, Edge edge, Site site) {
    waiter.follow(sets_.front(), edge, site);
    sets_.erase(sets_.begin());
    ++passed_;
  }

  void reset() {
    sets_.clear();
    tickets_ = passed_ = 0;
  }

 private:
  std::vector<Milestone> sets_;
  Ticket tickets_ = 0;
  Ticket passed_ = 0;
};

}  // namespace shmsim
