#include "device/job/step.h"

#include <thread>

#include "device/islands/replica.h"
#include "device/job/jobs.h"
#include "device/job/overview.h"
#include "device/job/turns.h"
#include "device/order/scheduler.h"
#include "device/os/futex.h"

namespace shmsim {
namespace {

// A host that is setting up has nothing to do while a kernel of that set-up runs.
constexpr Time kAfterItsKernel = kNever - Duration(1);

// Unless the set-up is over, or a peer has lost patience with it.
void move_own_host_to(Time time) {
  for (Membership* job : the<Jobs>().all()) {
    std::atomic<std::int64_t>& work = job->board().own().host_work;
    if (std::int64_t seen = work; seen != 0) {
      work.compare_exchange_strong(seen, earliness(time));
    }
  }
}

// Only an answer to a question since then can tell that no PE is.
bool may_be_late_elsewhere(const Board& board, WallClock::time_point since, Time excused_before,
                           FunctionRef<bool(const EarliestWork&)> is_late) {
  WorkElsewhere& known = board.header().work_elsewhere;
  const WallClock::time_point now = WallClock::now();
  if (const WallClock::time_point asked_at = known.asked_at; asked_at >= since) {
    // Ever rarer, or the questions would take the CPUs from those who are late.
    const bool was_late = is_late({known.of_hosts, known.of_devices});
    if (!was_late || now - asked_at < (now - since) / 3) {
      return was_late;
    }
  }
  if (!known.asking.try_lock()) {
    return true;
  }
  const std::lock_guard lock(known.asking, std::adopt_lock);
  EarliestWork all;
  board.channel()->ask_each(board.channel()->others(), request::FindEarliestWork{excused_before},
                            {}, [&](Bytes answer) { all.add(take<EarliestWork>(answer)); });
  known.of_hosts = all.of_hosts;
  known.of_devices = all.of_devices;
  known.asked_at = now;
  return is_late(all);
}

bool has_straggler(Board& board, Time time, WallClock::time_point since, bool excuses_hosts) {
  // Two PEs that are both setting up would wait for each other.
  const bool awaits_hosts = board.own().host_work <= earliness(kAfterItsKernel);
  const auto is_late = [&](const EarliestWork& work) {
    return (awaits_hosts && work.of_hosts > earliness(time)) || work.of_devices > earliness(time);
  };
  const Time excused_before = excuses_hosts ? time : Time{};
  return std::ranges::any_of(board.here(),
                             [&](PeId pe) {
                               return is_late(Board::work_of(board.slot(pe), excused_before)) &&
                                      pe != board.self();
                             }) ||
         (board.channel() != nullptr &&
          may_be_late_elsewhere(board, since, excused_before, is_late));
}

void wait_for_stragglers(Time time) {
  constexpr int kYieldsBeforeSleeping = 50;
  Scheduler& scheduler = the<Scheduler>();
  Channel::settle();  // Those whom this PE has woken then have work.
  const WallClock::time_point start = WallClock::now();
  WallTime waited{};
  const auto holds_back = [&](Membership* job) {
    return has_straggler(job->board(), time, start, waited > patience::kLateHost);
  };
  for (int tries = 0;
       waited < patience::kLateDevice && std::ranges::any_of(the<Jobs>().all(), holds_back);
       ++tries) {
    // The machine goes on, since the peer may in turn be waiting for earlier work of this PE's.
    scheduler.stop_at(Time::min());
    scheduler.pace(time);
    Replica::release_all();
    if (tries >= kYieldsBeforeSleeping || !scheduler.give_way()) {
      // The more PEs wait, the more of the CPUs their looks take from those who are late.
      const int nap_step = std::max<int>(2, the<Jobs>().board().here().size() / 8);
      const std::chrono::microseconds nap(std::max(nap_step * (tries - kYieldsBeforeSleeping), 1));
      std::this_thread::sleep_for(std::min<WallTime>(nap, patience::kLongestNap));
    }
    Replica::hold_all();
    waited = WallClock::now() - start;
  }
}

}  // namespace

void publish_next_work(Time time) {
  for (Membership* job : the<Jobs>().all()) {
    job->board().own().next_work.store(earliness(time), std::memory_order_release);
  }
}

void take_unseen_writes() {
  for (Membership* job : the<Jobs>().all()) {
    Slot& own = job->board().own();
    for (std::int64_t unseen = own.unseen_write; unseen != 0;) {
      raise_to(own.next_work, unseen);
      if (own.unseen_write.compare_exchange_weak(unseen, 0)) {
        break;
      }
    }
  }
}

void expect_hosts(Board& board, Time time) { tell_all_islands(board, request::ExpectHosts{time}); }

void note_host_ready() { move_own_host_to(kNever); }

void keep_in_step(Time time, bool kernel_has_ended) {
  if (!the<Turns>().are_taken()) {  // Simulated time keeps the PEs together then.
    the<Scheduler>().pace(time);
    move_own_host_to(kernel_has_ended ? time : kAfterItsKernel);
    wait_for_stragglers(time);
  }
}

}  // namespace shmsim
