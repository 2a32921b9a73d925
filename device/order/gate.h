#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "device/base/operation.h"
#include "device/order/agent.h"

namespace shmsim {

// A flag, a counter or a lock that pipes wait at. The nth wait takes the nth set.
class Gate {
 public:
  using Ticket = std::uint64_t;

  Ticket take_ticket() { return tickets_++; }
  bool is_open(Ticket ticket) const { return ticket == passed_ && oldest_.has_value(); }
  // Those that no wait has been issued for.
  std::size_t sets_before(Time time) const {
    const auto early =
        (oldest_ && oldest_->time <= time ? 1 : 0) +
        std::ranges::count_if(later_, [&](const Milestone& set) { return set.time <= time; });
    return static_cast<std::size_t>(early) - std::min<std::size_t>(early, tickets_ - passed_);
  }

  void set(Milestone milestone) {
    if (oldest_) [[unlikely]] {
      later_.push_back(std::move(milestone));
    } else {
      oldest_.emplace(std::move(milestone));
    }
  }

  // It must be open.
  void pass(Agent& waiter, Edge edge, Site site) {
    waiter.follow(*oldest_, edge, site);
    oldest_.reset();
    if (!later_.empty()) {
      oldest_ = std::move(later_.front());
      later_.erase(later_.begin());
    }
    ++passed_;
  }

 private:
  // The sets that no wait has taken yet. There is hardly ever more than one.
  std::optional<Milestone> oldest_;
  std::vector<Milestone> later_;
  Ticket tickets_ = 0;
  Ticket passed_ = 0;
};

}  // namespace shmsim
