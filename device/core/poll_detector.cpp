#include "device/core/poll_detector.h"

#include <algorithm>
#include <string_view>

#include "device/core/core_parts.h"
#include "device/memory/global_memory.h"
#include "device/order/parking.h"
#include "device/order/scheduler.h"

namespace shmsim {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kMostRecordedBytes = 256 * kKiB;
constexpr std::size_t kMostRanges = 4096;
constexpr std::size_t kMostLoops = 32;
constexpr std::uint32_t kMostHooks = 20'000;
constexpr int kIdleTurnsToPark = 3;

// Probes cost time in code that merely reads its inputs again, so failed ones make the next rarer.
// The bound is what a loop that counts its tries can lose before it is noticed.
constexpr std::uint32_t kMostRepeatsIgnored = 128;
// A cached read cannot see a change on a card, so it is hardly ever a poll.
constexpr std::uint32_t kCachedRepeatsPerProbe = 1 << 16;
// A loop that reads no GM at all can still be stuck.
constexpr std::uint32_t kHooksPerBlindProbe = 1024;

std::uint64_t mix(std::uint64_t hash, const void* data, std::size_t bytes) {
  return hash * 0x100000001B3 ^
         std::hash<std::string_view>{}({static_cast<const char*>(data), bytes});
}

}  // namespace

void PollDetector::reset() {
  note_progress();
  recent_ = {};
  repeats_ignored_ = repeats_to_ignore_ = idle_hooks_ = 0;
}

void PollDetector::suspect(const Operation& operation, const Access& access) {
  // Every product reads its factors again, and no decision can rest on the cube's buffers.
  if (operation.accesses().back().space > Space::ub) {
    return;
  }
  const bool is_fresh = !operation.cached || scalar_read_missed_;
  repeats_ignored_ += is_fresh ? kCachedRepeatsPerProbe : 1;
  if (access.extent.bytes() <= kMostRecordedBytes && !core_.parts().on_vector_pipe &&
      repeats_ignored_ / kCachedRepeatsPerProbe > repeats_to_ignore_) {
    start();
  }
}

void PollDetector::start() {
  probing_ = true;
  repeats_ignored_ = 0;
  core_.parts().refresh_hooks();
}

void PollDetector::stop() {
  probing_ = false;
  hooks_ = 0;
  recorded_bytes_ = 0;
  watch_index_.clear();
  watches_.clear();
  uses_.clear();
  local_writes_.clear();
  loops_.clear();
  core_.parts().refresh_hooks();
}

void PollDetector::give_up() {
  repeats_to_ignore_ = std::min(kMostRepeatsIgnored, 2 * repeats_to_ignore_ + 1);
  stop();
}

void PollDetector::record(const Operation& operation) {
  const bool is_fresh = !operation.cached || scalar_read_missed_;
  for (const Access& access : operation.accesses()) {
    const Extent& extent = access.extent;
    if (extent.bytes() > kMostRecordedBytes || extent.rows * extent.planes > kMostRanges ||
        access.owner != nullptr) {
      return give_up();
    }
    if (access.space == Space::gm) {
      extent.for_each_row([&](std::uint64_t row) {
        record_gm({GmAddress{row}, extent.row_bytes}, operation, access, is_fresh);
      });
    } else if (access.writes() &&
               local_writes_.emplace(access.space, extent.lowest(), extent.end()).second) {
      recorded_bytes_ += extent.end() - extent.lowest();
    }
    if (operation.pipe == Pipe::scalar && access.reads()) {
      for (Tracked& tracked : loops_) {
        tracked.scalar_read = true;
      }
    }
  }
  if (recorded_bytes_ > 2 * kMostRecordedBytes ||
      watches_.size() + local_writes_.size() > 2 * kMostRanges) {
    give_up();
  }
}

// The snapshot is taken before the read, so a write that the read misses still counts as a change.
void PollDetector::record_gm(GmRange range, const Operation& operation, const Access& access,
                             bool is_fresh) {
  const auto [entry, is_new] =
      watch_index_.try_emplace({range.start, range.bytes}, watches_.size());
  if (is_new) {
    Watch& watch = watches_.emplace_back(Watch{range, std::vector<std::byte>(range.bytes)});
    the<GlobalMemory>().peek(watch.seen.data(), range);
    uses_.emplace_back();
    recorded_bytes_ += range.bytes;
  }
  Use& use = uses_[entry->second];
  use.stored_by_scalar |= operation.pipe == Pipe::scalar && access.mode == AccessMode::write;
  const bool reads = access.reads();
  for (Tracked& tracked : loops_) {
    const bool is_again = use.last_read > tracked.first_read;
    tracked.read_anew |= is_new || (reads && !is_again);
    tracked.fetched_again |= reads && is_again && is_fresh;
  }
  use.last_read = reads ? ++reads_ : use.last_read;
}

// Null unless this is the turn after one that has been seen.
PollDetector::Tracked* PollDetector::follow(const abi::Loop& loop, std::uint64_t turn,
                                            std::uint64_t state, const void* callers) {
  auto found = std::ranges::find_if(loops_, [&](const Tracked& tracked) {
    return tracked.loop == &loop && tracked.callers == callers;
  });
  if (found != loops_.end() && found->turn + 1 == turn) {
    found->turn = turn;
    return &*found;
  }
  if (found == loops_.end()) {
    found = loops_.size() < kMostLoops ? loops_.insert(found, Tracked{})
                                       : std::ranges::min_element(loops_, {}, &Tracked::first_read);
  }
  *found = {&loop, callers, turn, reads_, state};
  return nullptr;
}

std::uint64_t PollDetector::fingerprint(const void* callers) const {
  const abi::CoreRegisters& registers = core_.registers();
  const std::uintptr_t top = registers.stack_low + registers.stack_bytes;
  std::uint64_t hash = mix(0, callers, top - reinterpret_cast<std::uintptr_t>(callers));
  for (const auto& [space, start, end] : local_writes_) {
    if (space != Space::ub) {
      core_.parts().backlog.finish();
    }
    hash = mix(hash, core_.buffer(space) + start, end - start);
  }
  return hash;
}

// Returns whether GM still holds what was recorded, and records what it holds now. A count that the
// loop itself keeps in GM does not stop its turns from being idle.
bool PollDetector::refresh_watches() {
  bool unchanged = true;
  std::vector<std::byte> now;
  for (std::size_t i = 0; i < watches_.size(); ++i) {
    now.resize(watches_[i].range.bytes);
    the<GlobalMemory>().peek(now.data(), watches_[i].range);
    if (now != watches_[i].seen) {
      watches_[i].seen.swap(now);
      unchanged = false;
      for (Tracked& tracked : loops_) {
        tracked.anchor_fingerprint.reset();
        tracked.idle_turns = uses_[i].stored_by_scalar ? tracked.idle_turns : 0;
      }
    }
  }
  return unchanged;
}

// The cheap hash of the loop's own state must recur before the rest is looked at.
bool PollDetector::has_come_round(Tracked& tracked, std::uint64_t state, bool& only_clock_moves) {
  if (state != tracked.anchor_state) {
    if (++tracked.anchor_age >= tracked.anchor_life) {
      tracked.anchor_state = state;
      tracked.anchor_age = 0;
      tracked.anchor_life *= 2;
      tracked.anchor_fingerprint.reset();
    }
    return false;
  }
  tracked.anchor_age = 0;
  refresh_watches();
  const std::uint64_t whole = fingerprint(tracked.callers);
  const bool is_same = std::exchange(tracked.anchor_fingerprint, whole) == whole;
  const bool clock_counts =
      std::exchange(tracked.anchor_clock_reads, clock_reads_) != clock_reads_ &&
      (tracked.loop->flags & abi::kExitReadsClock) != 0;
  only_clock_moves = is_same && clock_counts;
  return is_same && !clock_counts;
}

void PollDetector::on_turn(const abi::Loop& loop, std::uint64_t turn, std::uint64_t state,
                           const void* callers) {
  if (!probing_) {
    if (++idle_hooks_ % kHooksPerBlindProbe == 0) {
      start();
    }
    return;
  }
  if (++hooks_ > kMostHooks) {
    return give_up();
  }
  Tracked* tracked = follow(loop, turn, state, callers);
  if (tracked == nullptr) {
    return;
  }
  const bool was_idle = tracked->fetched_again && tracked->scalar_read && !tracked->read_anew &&
                        (loop.flags & abi::kExitReadsMemory) != 0;
  tracked->fetched_again = tracked->scalar_read = tracked->read_anew = false;
  tracked->idle_turns = was_idle ? tracked->idle_turns + 1 : 0;
  if (was_idle) {
    refresh_watches();
  }

  bool only_clock_moves = false;
  const bool is_stuck = has_come_round(*tracked, state, only_clock_moves);
  if (!is_stuck && tracked->idle_turns < kIdleTurnsToPark) {
    return;
  }
  // What is still queued may change what the loop sees, so the turn must be judged again after it.
  if (core_.parts().pipes.run_all_that_can() && (!probing_ || !refresh_watches())) {
    return;
  }
  if (is_stuck) {
    park({});
  } else {
    park_until_earliest(*tracked, only_clock_moves);
  }
}

// The slices grow with the time waited, so a long wait takes few and overshoots by little.
void PollDetector::park_until_earliest(Tracked& tracked, bool only_clock_moves) {
  Fiber& fiber = *the<Scheduler>().running();
  const Time now = core_.now();
  tracked.waiting_since = tracked.waiting_since.value_or(now);
  const Duration slice = std::max<Duration>(1us, (now - *tracked.waiting_since) / 32);
  hooks_ = 0;
  if (only_clock_moves) {
    fiber.polling_until = now + 2 * slice;
    park({now + slice});  // Its turns in between would all be the same.
  } else if (now > fiber.polling_until) {
    fiber.polling_until = now + slice;
    park({now});
  }
}

void PollDetector::park(Retry retry) {
  const bool reads_gm = !watches_.empty();
  const auto words = [&] {
    return std::string(reads_gm
                           ? "polling in this loop, which ends only if another writes what it reads"
                           : "spinning in this loop, which reads no GM and so can never end");
  };
  const Site site = core_.site();  // The loop's, as only its hook parks.
  repeats_to_ignore_ = 0;
  if (the<Parking>().park(core_.now(), {site, words}, watches_, retry)) {
    core_.agent().advance_to(retry.time);
  } else {
    stop();
  }
}

}  // namespace shmsim
