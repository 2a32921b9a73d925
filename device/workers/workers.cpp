#include "device/workers/workers.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <span>
#include <utility>

#include "device/base/units.h"
#include "device/os/process.h"
#include "device/os/threads.h"

namespace shmsim {
namespace {

// The part of a loop that is timed is one in so many.
constexpr std::uint64_t kSampledShare = 16;
constexpr std::size_t kMostQueues = 128;  // For the cube cores of a few devices.

thread_local bool t_is_worker = false;

// Tells a thread when it has been kept from running, by other threads or by a quota.
class Timesheet {
 public:
  bool was_crowded() {
    const WallTime awake = WallClock::now() - since_;
    if (awake < patience::kCrowding) {
      return false;
    }
    const WallTime before = cpu_time_;
    *this = {};
    return 3 * (cpu_time_ - before) < 2 * awake;
  }

  void leave_out(FunctionRef<void()> sleep) {
    const WallClock::time_point start = WallClock::now();
    sleep();
    since_ += WallClock::now() - start;
  }

 private:
  static WallTime cpu_time() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + WallTime(time.tv_nsec);
  }

  WallClock::time_point since_ = WallClock::now();
  WallTime cpu_time_ = cpu_time();
};

}  // namespace

bool Workers::are_available_at(WallClock::time_point now) {
  if (!t_is_worker && now >= next_look_) {
    next_look_ = now + patience::kLookAtCpus;
    const std::uint32_t wanted = workers_wanted(now);
    while (started_ < wanted && can_start_more_) {
      can_start_more_ =
          !try_start_library_thread("shmsim-worker", [this, rank = started_] { work(rank); });
      started_ += can_start_more_ ? 1 : 0;
    }
    if (const std::uint32_t allowed = std::min(wanted, started_); allowed != allowed_) {
      (allowed_.exchange(allowed) < allowed ? leave_ : work_).ring();
    }
  }
  return allowed_ != 0;
}

std::uint32_t Workers::workers_wanted(WallClock::time_point now) {
  if (fixed_cpus_ != 0) {
    return fixed_cpus_ - 1;
  }
  if (!supply_) {
    supply_ = Supply{cpu_quota(), static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN))};
  }
  const CpuLimits limits{cpus_in_mask_of(kThisThread), cpus_in_mask_of(::getppid()),
                         supply_->quota};
  const std::uint32_t share = limits.share(neighbours_());
  const std::uint32_t asleep = std::min(started_, leave_.sleepers() + work_.sleepers());
  return allowance_.revise(now, {share, share > 1 ? idle_cpus(supply_->online) : 0,
                                 started_ - asleep, were_crowded_.exchange(false)});
}

void Workers::share(std::uint64_t count, std::uint64_t unit, RangeBody body) {
  const std::uint64_t sample = round_up(ceil_div(count, kSampledShare), unit);
  if (count < 3 * sample || count == 0 || has_ready_queue()) {
    return body(0, count);
  }
  const WallClock::time_point start = WallClock::now();
  body(0, sample);
  const WallClock::time_point now = WallClock::now();
  const std::uint64_t rest = count - sample;
  const WallTime expected = (now - start) * rest / sample;
  if (expected < patience::kSharedLoop || !are_available_at(now) || loop_.is_taken.exchange(true)) {
    return body(sample, count);
  }
  const std::uint64_t step = round_up(ceil_div(rest, expected / patience::kPieceOfLoop), unit);
  run_loop(ceil_div(rest, step), [&](std::uint32_t piece) {
    const std::uint64_t first = sample + piece * step;
    body(first, std::min(first + step, count));
  });
  loop_.is_taken = false;
}

void Workers::run_loop(std::uint32_t pieces, FunctionRef<void(std::uint32_t)> run) {
  loop_.run = &run;
  loop_.unfinished = pieces;
  loop_.unclaimed = {0, pieces};
  work_.ring(static_cast<int>(pieces) - 1);
  progress_.ring();
  while (try_piece(true)) {
  }
  progress_.wait_until([&] { return loop_.unfinished == 0; });
}

bool Workers::try_piece(bool from_front) {
  SharedLoop::Pieces left = loop_.unclaimed;
  while (left.first != left.end) {
    SharedLoop::Pieces after = left;
    const std::uint32_t piece = from_front ? after.first++ : --after.end;
    if (loop_.unclaimed.compare_exchange_weak(left, after)) {
      (*loop_.run)(piece);
      if (--loop_.unfinished == 0) {
        progress_.ring();
      }
      return true;
    }
  }
  return false;
}

TaskQueue* Workers::open(TaskQueue::Run run) {
  if (queues_.empty()) {
    queues_ = std::vector<TaskQueue>(kMostQueues);
  }
  const auto queue =
      std::ranges::find_if(queues_, [](const TaskQueue& each) { return !each.run_; });
  if (queue == queues_.end()) {
    return nullptr;
  }
  queue->run_ = std::move(run);
  raise_to(queues_used_, static_cast<std::uint32_t>(queue - queues_.begin() + 1));
  return &*queue;
}

void Workers::close(TaskQueue& queue) {
  finish(queue, queue.end());
  queue.run_ = nullptr;
}

void Workers::post(TaskQueue& queue, bool is_long) {
  ++queue.added_;
  if (is_long) {
    queue.posted_ = queue.added_;
    if (are_available() && !queue.is_claimed_) {
      work_.ring(1);
    }
  }
}

// While a worker has the queue, one task of another is the shortest way to be of use.
void Workers::finish(TaskQueue& queue, TaskQueue::Number end) {
  if (queue.posted_ < end) {
    queue.posted_ = queue.added_;
  }
  while (queue.done_ < end) {
    if (try_tasks(queue, end)) {
      continue;
    }
    if (TaskQueue* other = find_ready_queue()) {
      try_tasks(*other, other->done_ + 1);
    } else if (!try_piece(false)) {
      progress_.wait_until(
          [&] { return queue.done_ >= end || !queue.is_claimed_ || loop_.has_pieces(); });
    }
  }
}

bool Workers::try_tasks(TaskQueue& queue, TaskQueue::Number end) {
  if (queue.is_claimed_ || queue.is_claimed_.exchange(true)) {
    return false;
  }
  for (end = std::min(end, queue.posted_.load()); queue.done_ < end; progress_.ring()) {
    queue.run_(queue.done_, queue.done_ + 1 < queue.posted_);
    ++queue.done_;
  }
  queue.is_claimed_ = false;
  progress_.ring();
  return true;
}

bool Workers::has_ready_queue() const {
  const std::uint32_t used = queues_used_;
  return used != 0 && std::ranges::any_of(std::span(queues_).first(used), &TaskQueue::is_ready);
}

// Each thread goes on from the queue that it had last, whose bytes its caches still hold.
TaskQueue* Workers::find_ready_queue() {
  thread_local std::uint32_t last = 0;
  const std::uint32_t used = queues_used_;
  for (std::uint32_t step = 0; step < used; ++step) {
    if (const std::uint32_t index = (last + step) % used; queues_[index].is_ready()) {
      last = index;
      return &queues_[index];
    }
  }
  return nullptr;
}

// A whole task comes before a piece of another's, which would have to bring its bytes over.
void Workers::work(std::uint32_t rank) try {
  t_is_worker = true;
  for (Timesheet timesheet;;) {
    if (rank >= allowed_) {
      leave_.sleep_until([&] { return rank < allowed_; });
      timesheet = {};
    } else if (TaskQueue* queue = find_ready_queue()) {
      try_tasks(*queue, queue->posted_);
    } else if (!try_piece(false)) {
      const auto has_news = [&] {
        return loop_.has_pieces() || has_ready_queue() || rank >= allowed_;
      };
      if (!work_.linger_until(has_news)) {
        timesheet.leave_out([&] { work_.sleep_until(has_news); });
      }
    }
    if (timesheet.was_crowded()) {
      were_crowded_ = true;
    }
  }
} catch (const std::exception& error) {
  give_up(ExitStatus::cannot_run, error.what());
}

}  // namespace shmsim
