#include "observers/checker/accesses.h"

#include <algorithm>
#include <utility>

#include "device/core/core.h"
#include "observers/checker/flag_writes.h"
#include "observers/checker/hosts/pinned_accesses.h"
#include "observers/checker/undefined.h"

namespace shmsim::checker {
namespace {

constexpr std::uint64_t kLargestFlagBytes = kBlockBytes;
constexpr std::uint32_t kIdlePollsUntilStuck = 64;
constexpr std::uint64_t kLargestForwardedBytes = 4 * kKiB;
// The hardware orders two Mmads into one area of L0C from ten fractals up.
constexpr std::uint64_t kSelfOrderingL0cBytes = 10 * kKiB;

bool orders_itself(const Operation& operation) {
  return operation.pipe == Pipe::cube &&
         std::ranges::any_of(operation.accesses(), [](const Access& access) {
           return access.space == Space::l0c && access.extent.bytes() >= kSelfOrderingL0cBytes;
         });
}

bool decides(const Operation& operation) { return operation.deciding && !operation.spins; }

// Such a write is complete when it is seen, and says nothing of what its agent does next.
bool is_direct_write(const Actor& actor, const Operation& operation) {
  return std::ranges::any_of(operation.accesses(), [&](const Access& access) {
    return access.space == Space::gm && access.writes() && !operation.cached &&
           (actor.is_scalar_unit() || (actor.is_steady() && access.mode == AccessMode::atomic));
  });
}

// A write to a buffer waits for the operation's reads, which say what its values depend on.
bool is_recorded_early(const Touch& write) {
  return write.access->space == Space::gm || write.actor->is_scalar_unit();
}

// Only a copy from GM to GM has a second result, which is what it leaves in its staging buffer.
const Touch* result_of(std::span<const Touch> touches) {
  const auto found = std::ranges::find_if(
      touches, [](const Touch& touch) { return touch.record.writes() && !touch.access->loose; });
  return found == touches.end() ? nullptr : &*found;
}

// A host's look at a signal word is taken as a poll, even where its loop cannot be seen.
bool is_signal(const Conflict& conflict) { return conflict.other.traits.signal; }

void drop_releases(const Touch& touch, Reading& reading) {
  for (const Conflict& conflict : reading.unordered) {
    touch.ledger().arena().drop(conflict.other.release);
  }
  for (const Record& write : reading.seen) {
    touch.ledger().arena().drop(write.release);
  }
  reading.unordered.clear();
  reading.seen.clear();
}

// A flag that is read once orders what it guards.
bool is_glance(const Touch& read) {
  return !read.operation->deciding && comparison_of(read) != nullptr &&
         (!read.operation->cached ||
          read.actor->core()->cache.has_just_flushed(read.record.span.begin));
}

// Whether all writes that a glance may race with are of that one word. It then stays on record for
// the larger ones to come.
bool glances_at_flag(const Touch& glance) {
  Reading reading;
  read(glance, glance.record.span, 0, nullptr, false, reading);
  const bool at_flag = std::ranges::all_of(
      reading.unordered, [](const Conflict& conflict) { return conflict.other.traits.logged; });
  drop_releases(glance, reading);
  return at_flag;
}

void note_poll_of(Ledger& ledger, const MemoryMap& memory, Span word) {
  if (PinnedBlocks& pinned = PinnedBlocks::all();
      &ledger == &memory.own_memory() && pinned.region_at(word.begin).is_pinned) {
    pinned.carry_signals = true;
  }
}

bool is_download(const Touch& read) {
  return read.actor->core() == nullptr && read.operation->accesses().back().writes() &&
         read.operation->accesses().back().home.kind == Home::Kind::host;
}

bool is_poll_of_host(const Touch& read) {
  constexpr std::uint64_t kLargestPolledBytes = 4 * kKiB;
  return read.actor->polls && read.record.whole_bytes <= kLargestPolledBytes && is_download(read);
}

}  // namespace

// One call of the interface may be several instructions, with barriers of its own between them.
void Accesses::order_vector_calls(Actor& pipe, const Operation& operation) {
  const Source last =
      std::exchange(pipe.core()->last_vector_call, {operation.site, operation.name, {}});
  if (last.site == operation.site && last.operation != operation.name) {
    order_.complete_own_work(pipe);
  }
}

// Null unless the operation is a SIMT thread's load, store or atomic.
WarpOrder* Accesses::warps_of(const Actor& actor, const Operation& operation) const {
  const bool of_thread = operation.pipe == Pipe::vector && actor.is_steady() && touch_count_ == 1 &&
                         actor.core()->core.registers().thread_count[0] != 0 &&
                         !touches_[0].record.span.empty();
  return of_thread ? &actor.core()->warps : nullptr;
}

void Accesses::begin(Actor& actor, const Operation& operation) {
  in_load_run_ =
      actor.is_scalar_unit() && !actor.core()->loads.is_empty() && joins_load_run(actor, operation);
  if (!in_load_run_) {
    start(actor, operation);
  }
}

void Accesses::end(Actor& actor, const Operation& operation) {
  if (in_load_run_) {
    return;
  }
  finish(actor, operation);
  if (touch_count_ == 1 && LoadRuns::is_plain(operation) && !touches_[0].record.writes()) {
    const std::uint64_t end = touches_[0].record.span.end;
    const std::uint64_t limit = std::min(
        {round_up(end, kCacheLineBytes), touches_[0].place.keys.end, readings_[0].defined_until});
    if (limit > end) {
      actor.core()->loads.open({operation.site, {end, end}, limit});
    }
  }
}

// Otherwise it ends the runs that must be judged before it. A store into a clean cache may be a
// flag.
bool Accesses::joins_load_run(Actor& scalar_unit, const Operation& operation) {
  CoreState& core = *scalar_unit.core();
  if (!LoadRuns::is_plain(operation) ||
      core.core.registers().comparison.kind != abi::Comparison::kNone) {
    end_load_runs(scalar_unit);
    return false;
  }
  const Access& access = operation.accesses().front();
  if (!access.writes() && core.loads.extend(operation.site, access.extent)) {
    return true;
  }
  const bool may_signal = access.writes() && is_lone_store(core, operation);
  const Span lines = Span{access.extent.start, access.extent.end()}.widened(kCacheLineBytes);
  end_load_runs(scalar_unit, [&](const LoadRuns::Run& run) {
    return may_signal || run.site == operation.site || lines.overlaps({run.limit - 1, run.limit});
  });
  return false;
}

void Accesses::end_load_runs(Actor& scalar_unit, FunctionRef<bool(const LoadRuns::Run&)> chosen) {
  while (const std::optional<LoadRuns::Run> run = scalar_unit.core()->loads.take(chosen)) {
    if (!run->taken.empty()) {
      Operation loads("load", Pipe::scalar);
      loads.reads(Space::gm, Extent::contiguous(run->taken.begin, run->taken.bytes()));
      loads.site = run->site;
      loads.cached = true;
      start(scalar_unit, loads);
      finish(scalar_unit, loads);
    }
  }
}

void Accesses::start(Actor& actor, const Operation& operation) {
  touch_count_ = 0;
  if (orders_itself(operation)) {
    order_.complete_own_work(actor);
  }
  if (operation.pipe == Pipe::vector && actor.is_overlapping()) {
    order_vector_calls(actor, operation);
  }
  direct_write_ = is_direct_write(actor, operation);
  if (direct_write_) {
    order_.tick(actor);
  }
  const Interval interval = order_.begin_operation(actor);
  if (operation.work.kind == WorkKind::prefetch) {
    return;
  }
  for (const Access& access : operation.accesses()) {
    const Place place = memory_.resolve(actor, operation, access);
    if (place.ledger == nullptr) {
      continue;
    }
    const auto add = [&](Role role) {
      Touch* touch = &touches_[touch_count_++];
      fill_record(*new (touch) Touch{&actor, &operation, &access, place, {}}, interval, role);
    };
    const bool atomic = access.mode == AccessMode::atomic && access.space == Space::gm;
    if (access.reads() && !atomic) {
      add(Role::read);
    }
    if (access.writes()) {
      add(atomic ? Role::atomic : Role::write);
    }
  }
  for (const Touch& touch : touches()) {
    if (touch.record.writes() && is_recorded_early(touch)) {
      writes_.begin(touch);
    }
  }
  if (WarpOrder* warps = warps_of(actor, operation)) {
    warps->begin(touches_[0]);
  }
}

void Accesses::fill_record(Touch& touch, const Interval& interval, Role role) {
  Actor& actor = *touch.actor;
  Ledger& ledger = touch.ledger();
  const Operation& operation = *touch.operation;
  const bool in_gm = touch.access->space == Space::gm;
  const CoreState* core = actor.core();
  AgentName agent = actor.agent().name();

  Record& record = touch.record;
  record.span = Span{touch.access->extent.lowest() + touch.place.shift,
                     touch.access->extent.end() + touch.place.shift};
  record.set_whole(record.span);
  record.span = record.span.within(touch.place.keys);
  if (operation.signals) {
    ledger.prefetch_log_of(record.span);
    if (core != nullptr) {
      core->prefetch();
    }
  }
  record.begun = ledger.outward(interval.begun);
  record.done = ledger.outward(interval.done);
  record.agent_index = static_cast<std::uint16_t>(std::exchange(agent.index, 0));
  // An engine's work may outlive its kernel, so only a pipe's is surely the running launch's.
  const Launch* launch = agent.kind == AgentKind::pipe ? core->running : nullptr;
  record.origin =
      launch != nullptr && !launch->internal
          ? ledger.intern({operation.site, operation.name, agent, launch->name(), launch->site})
          : ledger.intern({operation.site, operation.name, agent});
  record.launch = core != nullptr ? core->launch : LaunchTag{};
  record.traits.role = role;
  record.traits.of_core = core != nullptr;
  record.traits.by_engine = core != nullptr && agent.kind != AgentKind::pipe;
  record.traits.bound = role == Role::read && !in_gm && touch.access->loose;
  record.traits.cached = in_gm && operation.cached;
  const bool may_wait = agent.kind == AgentKind::host || operation.spins;
  record.traits.signal = role == Role::read
                             ? may_wait && record.whole_bytes <= sizeof(std::uint64_t)
                             : operation.signals;
  record.traits.staged = !in_gm && (operation.stages || touch.access->scratch);
  if (role == Role::read) {
    record.traits.may_poll =
        in_gm && core != nullptr && core->running != nullptr && !actor.is_steady();
    record.traits.glance = in_gm && is_glance(touch);
    record.traits.selective =
        in_gm && is_download(touch) && &ledger != &memory_.own_memory() && takes_delivery(touch);
  } else if (in_gm) {
    record.traits.logged = operation.accesses().size() <= 2 && may_be_flag(touch);
    record.traits.dirty = record.traits.cached;
    record.release = actor.release(ledger);
  } else if (actor.is_scalar_unit() && !operation.stages) {  // A library waits for its own.
    record.done.lane = actor.ub_store_lane();
  }
}

void Accesses::finish(Actor& actor, const Operation& operation) {
  Feed feed;
  for (std::size_t index = 0; index < touch_count_; ++index) {
    if (!touches_[index].record.writes()) {
      feed.add(finish_read(touches_[index], readings_[index]));
    }
  }
  for (Touch& touch : touches()) {
    if (touch.record.writes()) {
      finish_write(touch, feed);
      if (operation.undefined_before + operation.undefined_after != 0) {
        mark_undefined_padding(touch);
      }
    }
  }
  writes_.finish();
  if (WarpOrder* warps = warps_of(actor, operation)) {
    warps->end(touches_[0]);
  }
  if (CoreState* core = actor.core(); core != nullptr && core->running != nullptr) {
    core->trails.follow(touches(), Trails::can_follow(touches()) ? feed.last : 0, core->polls);
  }
  for (std::size_t index = 0; index < touch_count_; ++index) {
    if (!touches_[index].record.writes() && !readings_[index].gaps.empty()) {
      judge_gaps(touches_[index], readings_[index], result_of(touches()), reporter_);
    }
  }
  if (feed && decides(operation) && actor.core() != nullptr) {
    follow_feed(actor, feed, operation.site);
  }
  if (direct_write_) {
    order_.tick(actor);
  }
  order_.end_operation(actor);
}

void Accesses::finish_write(Touch& touch, Feed feed) {
  if (!is_recorded_early(touch)) {
    touch.record.feed = touch.access->owner == nullptr ? feed : Feed{};
    writes_.begin(touch);
  } else if (feed && touch.record.span.bytes() <= kLargestForwardedBytes) {
    touch.actor->core()->polls.forward(touch.record.span, feed);
  }
  // An atomic hands back the value that it found, unless it is a copy that adds.
  if (touch.record.traits.role == Role::atomic && !touch.actor->is_overlapping()) {
    Touch fetch = touch;
    fetch.record.traits.role = Role::read;
    Reading reading;
    read_all(fetch, true, reading);
    if (CoreState* core = touch.actor->core()) {
      waits_.close(*core);
    }
    learn_from_all(fetch, reading);
  }
}

void Accesses::read_all(const Touch& touch, bool is_poll, Reading& reading) {
  touch.for_each_run([&](Span keys, std::uint64_t offset) {
    read(touch, keys, offset, nullptr, is_poll, reading);
  });
}

// Returns the copies from GM that the values depend on.
Feed Accesses::finish_read(const Touch& touch, Reading& reading) {
  reading.clear();
  const Operation& operation = *touch.operation;
  if (touch.access->space != Space::gm) {
    read_all(touch, false, reading);
    report_all(touch, reading);
    return reading.feed;
  }
  if (touch.record.traits.cached || (touch.actor->is_scalar_unit() && operation.signals)) {
    touch.for_each_run([&](Span keys, std::uint64_t offset) {
      for (std::uint64_t at = keys.begin; at < keys.end;) {
        const Span part = keys.within({at, round_up(at + 1, kCacheLineBytes)});
        read_line(touch, part, offset + (at - keys.begin), reading);
        at = part.end;
      }
    });
  } else if (operation.signals || operation.deciding ||
             (touch.record.traits.glance && glances_at_flag(touch)) || is_poll_of_host(touch)) {
    read_all(touch, true, reading);
    finish_poll(touch, reading);
  } else if (touch.record.traits.may_poll) {
    return hold_back(touch, reading);
  } else {
    read_all(touch, false, reading);
    if (touch.record.traits.signal && std::ranges::all_of(reading.unordered, is_signal)) {
      learn_from_all(touch, reading);
    }
    report_all(touch, reading);
  }
  CoreState* core = touch.actor->core();
  return core != nullptr && decides(operation) ? core->polls.forwarded_to(touch.record.span)
                                               : Feed{};
}

Feed Accesses::hold_back(const Touch& copy, Reading& reading) {
  Polls& polls = copy.actor->core()->polls;
  if (polls.withdraw_unused(false)) {
    hear_complaints();
  }
  read_all(copy, false, reading);
  const bool blind = reading.blind();
  // The reading keeps its room for the next.
  Conflicts conflicts = reading.unordered;
  reading.unordered.clear();
  return polls.add({&copy.ledger(), copy.record, copy.operation->site, std::move(conflicts), blind,
                    Trails::can_follow(touches()) ? Span{} : copy.record.span},
                   [&](const Conflict& conflict) { reporter_.report(conflict); });
}

// A library wait counts as a load too: it leaves its line in the cache.
void Accesses::read_line(const Touch& touch, Span part, std::uint64_t offset, Reading& reading) {
  const Operation& operation = *touch.operation;
  CachedLine& line = touch.actor->core()->cache.line(part.begin, *touch.actor, operation.site);
  const std::uint64_t bits = CachedLine::bits_of(part);
  // Reading a flag again from the cache gives the value that the poll saw.
  const bool polled = (line.polled_bytes & bits) == bits;
  const bool glance = touch.record.traits.glance && !operation.signals;
  const bool is_poll =
      operation.signals || decides(operation) || (glance && glances_at_flag(touch));
  // A loop may flush only after a turn that fails, and so start on the line that it last left.
  const bool again = is_poll && polled && line.polled_at.same_code(operation.site);
  read(touch, part, offset, operation.signals || again ? nullptr : &line, is_poll || polled,
       reading);

  const bool stuck = operation.spins || (again && line.idle_polls >= kIdlePollsUntilStuck);
  for (Conflict& conflict : reading.unordered) {
    if (stuck && !operation.signals && conflict.other.whole_bytes <= kLargestFlagBytes) {
      conflict.cause = Cause::poll_without_flush;
      reporter_.report(conflict);
    }
  }
  if (is_poll) {
    line.idle_polls = again && reading.unordered.empty() ? line.idle_polls + 1 : 0;
    finish_poll(touch, reading);
    line.filled = touch.actor->frozen();
    line.polled_bytes |= bits;
    line.polled_at = operation.site;
  } else if (polled || std::ranges::any_of(reading.unordered, [](const Conflict& conflict) {
               return conflict.cause == Cause::poll_without_flush;
             })) {
    waits_.close(*touch.actor->core());
    learn_from_all(touch, reading);
    line.filled = touch.actor->frozen();
  }
  report_all(touch, reading);
}

void Accesses::finish_poll(const Touch& touch, Reading& reading) {
  if (!reading.unordered.empty() && reading.blind()) {
    reporter_.report_blind_poll(touch.ledger(), touch.record);
  }
  note_poll_of(touch.ledger(), memory_, touch.record.span);
  waits_.finish_poll(touch, reading);
  drop_releases(touch, reading);
}

void Accesses::learn_from_all(const Touch& touch, Reading& reading) {
  for (const Conflict& conflict : reading.unordered) {
    learn_from(*touch.actor, conflict, touch.operation->site);
  }
  drop_releases(touch, reading);
}

void Accesses::report_all(const Touch& touch, Reading& reading) {
  for (const Conflict& conflict : reading.unordered) {
    reporter_.report(conflict);
  }
  for (const Conflict& conflict : reading.stale) {
    reporter_.report(conflict);
  }
  drop_releases(touch, reading);
  reading.stale.clear();
}

void Accesses::follow_feed(Actor& reader, Feed feed, Site site) {
  Polls& polls = reader.core()->polls;
  const bool confirmed = polls.confirm(feed, reader, site, [&](const Copy& poll) {
    note_poll_of(*poll.ledger, memory_, poll.read.span);
    if (poll.blind && !poll.conflicts.empty()) {
      reporter_.report_blind_poll(*poll.ledger, poll.read);
    }
  });
  if (confirmed) {
    waits_.close(*reader.core());
    hear_complaints();
    polls.forgive(feed);
  }
}

void Accesses::flush(CoreState& core, Span lines) {
  end_load_runs(core.scalar_unit);
  bool ticked = false;
  core.cache.flush(lines, [&](Ledger& ledger, Span dirty) {
    if (!std::exchange(ticked, true)) {
      order_.tick(core.scalar_unit);
    }
    writes_.write_back(ledger, dirty, core.scalar_unit);
  });
}

void Accesses::settle(CoreState& core) {
  end_load_runs(core.scalar_unit);
  waits_.close(core);
  core.warps.clear();
  core.trails.clear();
  core.polls.withdraw_unused(true);
  hear_complaints();
  core.polls.settle([&](const Conflict& conflict) { reporter_.report(conflict); });
}

void Accesses::hear_complaints() {
  hear_complaints(memory_.own_memory());
  memory_.for_each_job([&](Ledger& ledger) { hear_complaints(ledger); });
}

void Accesses::hear_complaints(Ledger& ledger) {
  for (const Complaint& complaint : ledger.take_complaints()) {
    const Conflict conflict{Cause::unordered, &ledger,        Space::gm,
                            complaint.write,  complaint.read, complaint.handed_over};
    CoreState* reader = order_.core_running_on(complaint.read.begun.lane);
    if (reader == nullptr || !reader->polls.hear(conflict)) {
      reporter_.report(conflict);
    }
  }
}

}  // namespace shmsim::checker
