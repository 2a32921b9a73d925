#include "observers/checker/reporter.h"

#include <fmt/core.h>

#include <utility>

#include "device/base/abridged.h"
#include "device/findings/finding_text.h"
#include "observers/checker/advice.h"
#include "observers/checker/phrases.h"

namespace shmsim::checker {
namespace {

Note missing_step(SourceLocation where, const std::string& step) {
  return {std::move(where), "missing step: " + step};
}

// Which access the error stands on must not depend on which came first in this run: a kernel's
// rather than a stream's or a host's, then a read rather than a write, then the later line,
// then by their callers.
bool leads(const Party& party, const Party& other) {
  const auto rank = [](const Party& ranked) {
    return std::tuple(ranked.record.traits.of_core && !ranked.origin.by_host_call,
                      ranked.origin.agent.kind != AgentKind::host, !ranked.record.writes(),
                      ranked.origin.where.line, positions_of(ranked.origin.where.callers));
  };
  return rank(party) >= rank(other);
}

std::string amount(const Party& party) { return byte_count(party.record.whole().bytes()); }

// The current access follows the call of the other. Says how, and where that one must complete.
void explain_meeting(const Conflict& conflict, const Party& current, const Party& other,
                     const std::string& shortfall, std::vector<Note>& notes, Note& step) {
  const std::optional<Meeting>& meeting = conflict.meeting;
  step = missing_step(other.origin.where,
                      fmt::format("{} after this {}, before anything that announces it",
                                  how_to_complete(other), other.noun()));
  if (!meeting) {
    return;
  }
  if (meeting->signal == OriginId::none) {
    notes.push_back(
        {meeting->site.locate(), fmt::format("{} synchronised here, but that does not wait for {}",
                                             current.owner(), shortfall)});
    return;
  }
  notes.push_back({meeting->site.locate(),
                   fmt::format("{} saw a signal here, but that signal can arrive before {}",
                               current.owner(), shortfall)});
  step = missing_step(
      conflict.ledger->origin(meeting->signal).where,
      fmt::format("{} after the {} and before this signal", how_to_complete(other), other.noun()));
}

struct Wording {
  Finding finding;
  Note step;
};

Wording word_hazard(const Party& current, const Party& other) {
  const bool current_first = current.record.begun.tick < other.record.begun.tick;
  const Party& first = current_first ? current : other;
  const Party& second = current_first ? other : current;
  return {{FindingKind::pipe_hazard,
           Gravity::fault,
           second.origin.where,
           fmt::format(
               "pipe hazard: {} {} {} that {} may still be {}", second.who(), second.verb(),
               amount(second),
               first.origin.agent == second.origin.agent ? "its earlier operation" : first.who(),
               first.record.writes() ? "writing" : "reading"),
           {{first.origin.where, first.acts_here()}}},
          missing_step(second.origin.where, how_to_order_pipes(first, second))};
}

Wording word_race(const Conflict& conflict, const Party& current, const Party& other) {
  const bool current_leads = leads(current, other);
  const Party& main = current_leads ? current : other;
  const Party& noted = current_leads ? other : current;
  Wording wording{
      {FindingKind::race,
       Gravity::fault,
       main.origin.where,
       fmt::format("data race: {} {} {} that {} {}", main.who(), main.verb(), amount(main),
                   noted.who(),
                   conflict.handed_over && current_leads
                       ? other.record.writes() ? "may still be writing" : "may still be reading"
                       : fmt::format("{}, with no order between the two", noted.verb())),
       {{noted.origin.where, noted.acts_here()}}},
      missing_step(main.origin.where, how_to_order(current, other))};
  if (conflict.handed_over) {
    explain_meeting(conflict, current, other, fmt::format("the end of the {}", other.noun()),
                    wording.finding.notes, wording.step);
  } else if (conflict.meeting) {
    wording.finding.notes.push_back(
        {conflict.meeting->site.locate(),
         fmt::format("{} last synchronised here, which does not order it after the other access",
                     current.owner())});
  }
  return wording;
}

Wording word_unflushed(const Conflict& conflict, const Party& current, const Party& store) {
  Wording wording{
      {FindingKind::stale_cache,
       Gravity::fault,
       store.origin.where,
       fmt::format("this scalar store of {} may still be in its cache when {} {} the "
                   "bytes",
                   store.who(), current.who(), current.verb()),
       {{current.origin.where, current.acts_here()}}},
      missing_step(current.origin.where, fmt::format("call {} between the two", kFlush))};
  if (!on_one_core(current, store)) {
    explain_meeting(conflict, current, store, "the write-back", wording.finding.notes,
                    wording.step);
  }
  return wording;
}

Wording word_shared_line(const Party& current, const Party& other) {
  const bool current_leads =
      !other.record.traits.cached || (current.record.traits.cached && leads(current, other));
  const Party& store = current_leads ? current : other;
  const Party& noted = current_leads ? other : current;
  return {{FindingKind::stale_cache,
           Gravity::fault,
           store.origin.where,
           fmt::format("{} stores to a 64-byte line that {} also writes; the write-back of the "
                       "whole line can undo that write",
                       store.who(), noted.who()),
           {{noted.origin.where, noted.acts_here()}}},
          missing_step(store.origin.where,
                       "give each writer a 64-byte line of its own, or order the two")};
}

Wording word_stale_line(const Conflict& conflict, const Party& current, const Party& write) {
  const char* what = conflict.cause == Cause::stale_read
                         ? "reads a line from its scalar cache that can be older than a write of"
                         : "stores to an old line of its scalar cache, whose write-back can undo a "
                           "write of";
  return {{FindingKind::stale_cache,
           Gravity::fault,
           current.origin.where,
           fmt::format("{} {} {}", current.who(), what, write.who()),
           {{write.origin.where, write.acts_here()},
            {conflict.filled_at.locate(),
             "the line entered the cache here, and has not been flushed since"}}},
          missing_step(current.origin.where,
                       fmt::format("call {} after waiting for the write and before this", kFlush))};
}

Wording word_stuck_poll(const Party& poll, const Party& write) {
  return {{FindingKind::stale_cache,
           Gravity::fault,
           poll.origin.where,
           fmt::format("{} polls a line of its scalar cache without flushing it, and may never see "
                       "the write of {}",
                       poll.who(), write.who()),
           {{write.origin.where, write.acts_here()}}},
          missing_step(poll.origin.where,
                       "call DataCacheCleanAndInvalid() on the word in each turn of the loop, or "
                       "use aclshmem_signal_wait_until()")};
}

Wording word_awaited_store(const Party& store) {
  return {{FindingKind::stale_cache, Gravity::fault, store.origin.where,
           fmt::format("{} leaves this store in its scalar cache while it waits for a core that "
                       "waits for the store",
                       store.who())},
          missing_step(store.origin.where, fmt::format("call {} after the store", kFlush))};
}

Wording word_clobber(const Party& read, const Party& staging) {
  if (staging.origin.agent.pipe == Pipe::vector) {
    return {{FindingKind::pipe_hazard,
             Gravity::fault,
             staging.origin.where,
             fmt::format("{} uses UB that holds the program's data as scratch{}", staging.owner(),
                         staging.through()),
             {{read.origin.where, read.acts_here()}}},
            missing_step(staging.origin.where,
                         "keep the data out of the call's scratch tensor, and out of the last 8 "
                         "KiB of UB")};
  }
  return {{FindingKind::pipe_hazard,
           Gravity::fault,
           staging.origin.where,
           fmt::format("{} uses UB that holds the program's data as its staging buffer{}",
                       staging.owner(), staging.through()),
           {{read.origin.where, read.acts_here()}}},
          missing_step(staging.origin.where,
                       "move the data, or the staging buffer with aclshmemx_set_mte_config(); by "
                       "default it is the first 16 KiB of UB")};
}

Wording word_cause(const Conflict& conflict, const Party& current, const Party& other) {
  switch (conflict.cause) {
    case Cause::not_written_back:
      return word_unflushed(conflict, current, other);
    case Cause::shared_line:
      return word_shared_line(current, other);
    case Cause::stale_read:
    case Cause::stale_write_back:
      return word_stale_line(conflict, current, other);
    case Cause::poll_without_flush:
      return word_stuck_poll(current, other);
    case Cause::awaited_while_dirty:
      return word_awaited_store(current);
    case Cause::clobbered:
      return word_clobber(current, other);
    case Cause::unordered:
      break;
  }
  return on_one_core(current, other) ? word_hazard(current, other)
                                     : word_race(conflict, current, other);
}

}  // namespace

void Reporter::report_once(const Key& key, FunctionRef<Finding()> word) {
  auto found = worded_.find(key);
  if (found == worded_.end()) {
    found = worded_.emplace(key, word()).first;
  }
  shmsim::report(found->second);
}

void Reporter::forget(const Ledger& ledger) {
  std::erase_if(worded_, [&](const auto& entry) { return std::get<0>(entry.first) == &ledger; });
}

Note Reporter::memory_note(Space space, const Party& party, const Party* other, Span keys) const {
  MemoryMap::Description memory{{}, "GM", 0};
  if (space != Space::gm) {
    memory = {party.origin.where, std::string(name_of(space)),
              round_down(keys.begin, BufferKeys::kPerBuffer)};
  } else {
    memory = memory_.describe(keys.begin).value_or(memory);
  }
  const auto range = [&](Span span) {
    return byte_range({span.begin - memory.start, span.end - memory.start});
  };
  if (other == nullptr) {
    return {memory.where, fmt::format("these are {} of {}", range(keys), memory.text)};
  }
  const bool alike = party.record.traits.role == other->record.traits.role;
  return {memory.where, fmt::format("both touch {}: {} {}, the {} {}", memory.text,
                                    alike ? "one access" : fmt::format("the {}", party.noun()),
                                    range(party.record.whole()), alike ? "other" : other->noun(),
                                    range(other->record.whole()))};
}

// 0 for what no kernel does. PEs launch about equally often, so the bits that a record lacks are
// those of this one's count.
std::uint32_t Reporter::launch_number(const Party& party) const {
  if (party.origin.kernel.empty()) {
    return 0;
  }
  const std::uint32_t ahead = (party.record.launch.number - launches_) % LaunchTag::kNumbers;
  const bool is_earlier =
      ahead > LaunchTag::kNumbers / 2 && launches_ + ahead > LaunchTag::kNumbers;
  return launches_ + ahead - (is_earlier ? LaunchTag::kNumbers : 0);
}

// With one launch so far, the callers have said it all.
void Reporter::add_launches(const Party& party, const Party* other,
                            std::vector<Note>& notes) const {
  const bool several =
      std::max({launches_, launch_number(party), other != nullptr ? launch_number(*other) : 0}) > 1;
  const auto add = [&](const Party& of, const std::string& subject) {
    if (!of.origin.kernel.empty() && several) {
      notes.push_back(
          {of.origin.launched_at, fmt::format("{} in launch {}, of '{}'", subject,
                                              launch_number(of), abridged(of.origin.kernel))});
    }
  };
  if (other != nullptr && other->origin.kernel == party.origin.kernel &&
      launch_number(*other) == launch_number(party)) {
    return add(party, "both are");
  }
  for (const Party* each : {&party, other}) {
    if (each != nullptr) {
      add(*each, fmt::format("the {} of {} is", each->noun(), each->owner()));
    }
  }
}

void Reporter::explain_wait(Ledger& ledger, const WaitEnd& wait, const Party& waiter,
                            std::vector<Note>& notes) const {
  const Party write(ledger, wait.write);
  const SourceLocation where = ledger.origin(wait.wait).where;
  std::erase_if(notes, [&](const Note& note) {
    return note.where == where && note.text.find("last synchronised") != std::string::npos;
  });
  notes.push_back({where, fmt::format("{} waits here, but {} write is enough to end the wait",
                                      waiter.owner(), wait.was_known ? "an old" : "an unrelated")});
  notes.push_back({write.origin.where,
                   fmt::format("{} makes that write here{}", write.owner(),
                               write.origin.kernel.empty()
                                   ? ""
                                   : fmt::format(", in launch {}, of '{}'", launch_number(write),
                                                 abridged(write.origin.kernel)))});
}

// What may be no fault for reasons that cannot be seen is a warning.
void Reporter::soften(const Party& one, const Party& other, Finding& finding) const {
  const Party& read = one.record.writes() ? other : one;
  const Party& write = one.record.writes() ? one : other;
  const bool one_process = one.record.begun.process == other.record.begun.process;
  if (!one_process && read.record.traits.selective &&
      write.record.whole_bytes < read.record.whole_bytes) {
    finding.gravity = Gravity::harmless;
    finding.notes.push_back(
        {read.origin.where,
         "it also takes data that has arrived, and is right if the host uses only that"});
  } else if (one_process && may_be_ordered_(one, other)) {
    finding.gravity = Gravity::harmless;
    finding.notes.push_back({finding.where,
                             "atomics, futures or OpenMP may order the two threads; they are seen "
                             "only in code that shmsim-c++ has built"});
  }
}

Finding Reporter::word(const Conflict& conflict, Ledger* ledger_of_wait,
                       const WaitEnd* wait) const {
  const Party current(*conflict.ledger, conflict.current);
  const Party other(*conflict.ledger, conflict.other);
  Wording wording = word_cause(conflict, current, other);
  if (wait != nullptr) {
    explain_wait(*ledger_of_wait, *wait, current, wording.finding.notes);
    wording.step = missing_step(ledger_of_wait->origin(wait->wait).where,
                                "give each sender a signal of its own, or wait for all of them");
  } else if (wording.finding.kind == FindingKind::race) {
    for (const auto& [waiter, partner] : {std::tie(current, other), std::tie(other, current)}) {
      const auto end = waiter.record.traits.of_core && !conflict.handed_over
                           ? conflict.ledger->wait_before(waiter.record)
                           : std::nullopt;
      if (end && (end->was_known || !end->write.begun.same_lane(partner.record.begun))) {
        explain_wait(*conflict.ledger, *end, waiter, wording.finding.notes);
      }
    }
    soften(current, other, wording.finding);
  }
  const bool alone = conflict.cause == Cause::awaited_while_dirty;
  const bool current_leads = alone || wording.finding.where == current.origin.where;
  add_launches(current_leads ? current : other,
               alone           ? nullptr
               : current_leads ? &other
                               : &current,
               wording.finding.notes);
  wording.finding.notes.push_back(
      memory_note(conflict.space, current, alone ? nullptr : &other, conflict.current.span));
  wording.finding.notes.push_back(wording.step);
  return wording.finding;
}

void Reporter::report(const Conflict& conflict) {
  const bool one_core = conflict.current.begun.same_lane(conflict.other.begun);
  report_once({conflict.ledger, one_core ? FindingKind::pipe_hazard : FindingKind::race,
               2 * raw(conflict.cause) +
                   (conflict.current.traits.selective || conflict.other.traits.selective ? 1 : 0),
               conflict.current.origin, conflict.other.origin},
              [&] { return word(conflict); });
}

void Reporter::report(const Conflict& conflict, Ledger& ledger, const WaitEnd& wait) {
  report_once(
      {conflict.ledger, FindingKind::race, 0, conflict.current.origin, conflict.other.origin},
      [&] { return word(conflict, &ledger, &wait); });
}

void Reporter::report_unwritten(const Touch& read, Span keys, OriginId undefined_by) {
  report_once(
      {&read.ledger(), FindingKind::uninitialized, 0, read.record.origin, undefined_by}, [&] {
        const Party reader(read.ledger(), read.record);
        Finding finding{FindingKind::uninitialized, Gravity::fault, reader.origin.where,
                        fmt::format("{} {} {} that nothing has written", reader.who(),
                                    reader.verb(), byte_count(keys.bytes()))};
        if (undefined_by != OriginId::none) {
          finding.where = read.ledger().origin(undefined_by).where;
          finding.text = "this reads bytes that nothing has written, and their values are used";
          finding.notes.push_back(
              {reader.origin.where, fmt::format("{} {} {} here that come from them", reader.who(),
                                                reader.verb(), byte_count(keys.bytes()))});
          if (read.ledger().origin(undefined_by).call.ends_with("DataCopyPad")) {
            finding.text = "this brings in bytes with no defined value, and their values are used";
            finding.notes.push_back(
                {finding.where, "padding is random unless isPad is true or SetPadValue has run"});
          }
        }
        add_launches(reader, nullptr, finding.notes);
        finding.notes.push_back(memory_note(read.access->space, reader, nullptr, keys));
        finding.notes.push_back(missing_step(
            finding.where, read.access->space == Space::gm
                               ? "write them first; of the allocators, only aclshmem_calloc clears"
                               : "write them first; a block finds leftovers in its buffers"));
        return finding;
      });
}

void Reporter::report_blind_poll(Ledger& ledger, const Record& poll) {
  report_once({&ledger, FindingKind::uninitialized, 1, poll.origin, {}}, [&] {
    const Party poller(ledger, poll);
    return Finding{
        FindingKind::uninitialized,
        Gravity::fault,
        poller.origin.where,
        fmt::format("{} waits on {} that nothing has cleared, so leftovers can end the wait",
                    poller.who(), amount(poller)),
        {memory_note(Space::gm, poller, nullptr, poll.span),
         missing_step(poller.origin.where,
                      "take the flag from aclshmem_calloc, or clear it before a barrier")}};
  });
}

void Reporter::report_still_in_use(Ledger& ledger, const Record& access, const HostCall& call) {
  report_once({&ledger, FindingKind::use_after_free, call.site.hash(), access.origin, {}}, [&] {
    const Party user(ledger, access);
    return Finding{
        FindingKind::use_after_free,
        Gravity::fault,
        user.origin.where,
        fmt::format("{} {} {} that {} may already have freed", user.who(), user.verb(),
                    amount(user), call.name),
        {{call.site.locate(), fmt::format("{} does not wait for that work", call.name)},
         memory_note(Space::gm, user, nullptr, access.span),
         missing_step(call.site.locate(),
                      fmt::format("{}synchronise the stream that it runs on before this call",
                                  user.by_engine() ? how_to_complete(user) + ", and " : ""))}};
  });
}

void Reporter::report_concurrent_posts(const Agent& queue, const Agent& poster, Site site,
                                       Site earlier) {
  if (count_repeat(FindingKind::api_misuse, Gravity::fault, site)) {
    return;
  }
  shmsim::report(
      FindingKind::api_misuse, Gravity::fault, site,
      fmt::format("{} starts {} work for a peer while another core may be doing so; the engine has "
                  "one queue for each peer",
                  describe(poster), queue.name().kind == AgentKind::rdma ? "RDMA" : "UDMA"),
      {{earlier.locate(), "the other core starts its work here"},
       missing_step(site.locate(), "give each peer to one core, or order the two with SyncAll()")});
}

}  // namespace shmsim::checker
