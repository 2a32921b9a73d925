#include "runtime/aclshmem/instance/starting_line.h"

#include <utility>

#include "device/os/futex.h"
#include "device/settings/settings.h"

namespace shmsim::shmem {
namespace {

// A host that takes longer is busy with something else, and would be late on a card too.
constexpr std::chrono::milliseconds kPatienceWithHosts{200};

}  // namespace

void StartingLine::begin_round() {
  all_arrived_ += pes_;
  has_arrived_ = false;
  has_waited_ = settings().takes_turns();  // Simulated time keeps the PEs together then.
}

void StartingLine::arrive() {
  if (!std::exchange(has_arrived_, true) && ++arrivals_ == all_arrived_) {
    futex_wake(arrivals_);
  }
}

void StartingLine::wait_for_others() {
  if (std::exchange(has_waited_, true)) {
    return;
  }
  const WallClock::time_point deadline = WallClock::now() + kPatienceWithHosts;
  for (std::uint32_t seen = arrivals_; static_cast<std::int32_t>(all_arrived_ - seen) > 0;
       seen = arrivals_) {
    const auto left = deadline - WallClock::now();
    if (left <= left.zero()) {
      return;
    }
    futex_wait(arrivals_, seen, left);
  }
}

}  // namespace shmsim::shmem
