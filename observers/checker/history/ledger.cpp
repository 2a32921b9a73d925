#include "observers/checker/history/ledger.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "device/base/patience.h"
#include "device/base/random_word.h"
#include "device/os/process.h"
#include "device/os/shared_lock.h"

namespace shmsim::checker {
namespace {

// A published clock is the reference of its table, and then its own lanes and its patches.
constexpr std::size_t kWordsPerPatch = sizeof(ClockPatch) / sizeof(std::uint32_t);

std::span<ClockPatch> patches_of(Node& release) {
  return {reinterpret_cast<ClockPatch*>(release.words().data() + 1), release.size / kWordsPerPatch};
}

struct StoredOrigin {
  AgentName agent;
  std::optional<PeId> pe;
  bool by_host_call;
  bool is_foreign;
  // Then the packed place, the call, the kernel and the place of its launch, each with its
  // terminator.
};

struct Message {
  MessageLabel label;
  Ref release;
};

// The latest items, in an arena. It is ready in zeroed memory.
template <typename Item, std::size_t kSize>
struct Ring {
  Ref block;
  std::uint64_t count;

  bool has_wrapped() const { return count > kSize; }
  std::uint64_t oldest() const { return has_wrapped() ? count - kSize : 0; }
  Item& at(const Arena& arena, std::uint64_t index) const {
    return arena.at<Item>(block)[index % kSize];
  }
  // It holds the item that it replaces, or zeros.
  Item& next(Arena& arena) {
    if (block == Ref::none) {
      block = arena.allocate_zeroed(kSize * sizeof(Item));
    }
    return at(arena, count++);
  }
};

struct Letter {
  Complaint complaint;
  Ref next;
};

}  // namespace

ProcessDirectory::ProcessDirectory() : identities_{Identity{random_word()}} {}

ProcessIndex ProcessDirectory::index_of(Identity identity) {
  const auto index = std::ranges::find(identities_, identity) - identities_.begin();
  if (index == std::ssize(identities_)) {
    identities_.push_back(identity);
  }
  return static_cast<ProcessIndex>(index);
}

struct alignas(64) Ledger::Process {
  std::atomic<std::uint32_t> writes;  // Odd while one is under way.
  SharedLock lock;                    // Of all that follows.
  std::atomic<Ref> letters;
  int rank;
  Ring<Message, 64> messages;
  Ring<WaitEnd, 256> waits;
};

struct Ledger::Header {
  Shadow::Root root;
  SignalLog::Table logs;
  std::array<std::atomic<ProcessDirectory::Identity>, kMaxProcesses> identities;
  std::array<Process, kMaxProcesses> processes;
};

Ledger::Ledger(std::span<std::byte> memory, ProcessDirectory& processes)
    : header_(*reinterpret_cast<Header*>(memory.data())),
      arena_(memory.subspan(sizeof(Header))),
      shadow_(arena_, header_.root),
      processes_(processes),
      self_(enrol(ProcessIndex::self)) {}

SignalLog Ledger::log_of(Span word) { return {arena_, header_.logs, word}; }

void Ledger::prefetch_log_of(Span word) const { SignalLog::prefetch(header_.logs, word); }

Ledger::Process& Ledger::process(ProcessIndex stored) const {
  return header_.processes[raw(stored)];
}

// A process need not be a member of the job: order that passes through this job may concern it.
ProcessIndex Ledger::enrol(ProcessIndex known) {
  while (outward_.size() <= raw(known)) {
    const auto identity = processes_.identity_of(static_cast<ProcessIndex>(outward_.size()));
    const auto entry = std::ranges::find_if(header_.identities, [&](auto& candidate) {
      auto present = ProcessDirectory::Identity::none;
      return candidate.compare_exchange_strong(present, identity) || present == identity;
    });
    if (entry == header_.identities.end()) {
      give_up(ExitStatus::cannot_run, "--check cannot follow more than 8192 processes");
    }
    outward_.push_back(static_cast<ProcessIndex>(entry - header_.identities.begin()));
  }
  return outward_[raw(known)];
}

void Ledger::read_processes() {
  while (inward_.size() < kMaxProcesses) {
    const ProcessDirectory::Identity identity = header_.identities[inward_.size()];
    if (identity == ProcessDirectory::Identity::none) {
      break;
    }
    inward_.push_back(processes_.index_of(identity));
  }
}

Ref Ledger::publish(ClockRow& row) {
  if (const Ref known = row.published.find(arena_); known != Ref::none) {
    return known;
  }
  const Ref made = arena_.make_node(row.ticks.size(), 0);
  std::ranges::copy(row.ticks, arena_.node(made).words().begin());
  return row.published.keep(arena_, made);
}

Ref Ledger::publish(ClockTable& table) {
  if (const Ref known = table.published.find(arena_); known != Ref::none) {
    return known;
  }
  enrol(static_cast<ProcessIndex>(table.rows.size() - 1));
  const std::size_t size = raw(std::ranges::max(outward_)) + 1;
  const Ref made = arena_.make_node(size, size);
  const std::span<std::uint32_t> rows = arena_.node(made).words();
  std::ranges::fill(rows, raw(Ref::none));
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    if (table.rows[index]) {
      rows[raw(outward_[index])] = raw(arena_.retain(publish(*table.rows[index])));
    }
  }
  return table.published.keep(arena_, made);
}

Ref Ledger::publish(const Clock& clock) {
  const Ref table = clock.table() ? arena_.retain(publish(*clock.table())) : Ref::none;
  const std::size_t patches = clock.patches().size() + (clock.has_lane() ? 1 : 0);
  const Ref made = arena_.make_node(1 + patches * kWordsPerPatch, 1);
  arena_.node(made).words().front() = raw(table);
  ClockPatch* next = patches_of(arena_.node(made)).data();
  if (clock.has_lane()) {
    *next++ = {self_, clock.own_lanes().first, clock.own_lanes().ticks};
  }
  for (const ClockPatch& patch : clock.patches()) {
    *next++ = {stored_as(patch.process), patch.first, patch.ticks};
  }
  return made;
}

void Ledger::acquire(Clock& clock, Ref release) {
  if (const Ref table{arena_.node(release).words().front()}; table != Ref::none) {
    acquire_table(clock, table);
  }
  for (const ClockPatch& patch : patches_of(arena_.node(release))) {
    clock.raise({known_as(patch.process), patch.first, patch.ticks});
  }
}

void Ledger::acquire_table(Clock& clock, Ref table) {
  if (clock.table() && clock.table()->published.find(arena_) == table) {
    return;
  }
  const std::uint64_t version = clock.table() ? clock.table()->lineage.version() : 0;
  for (const TableJoin& join : recent_joins_) {
    if (join.version == version && join.published.find(arena_) == table) {
      return clock.take_table(join.result);
    }
  }
  const std::span<const std::uint32_t> rows = arena_.node(table).words();
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (const Ref row{rows[index]}; row != Ref::none) {
      clock.raise(known_as(static_cast<ProcessIndex>(index)), arena_, row);
    }
  }
  TableJoin& join = recent_joins_[joins_++ % recent_joins_.size()];
  join.version = version;
  join.published.replace(arena_, table);
  join.result = clock.table();
}

bool Ledger::knows(Ref release, Epoch epoch) {
  epoch.process = stored_as(epoch.process);
  const std::uint32_t stored = raw(epoch.process);
  for (const ClockPatch& patch : patches_of(arena_.node(release))) {
    if (patch.has(epoch) && patch.at(epoch.lane) >= epoch.tick) {
      return true;
    }
  }
  const Ref table{arena_.node(release).words().front()};
  const Ref row = table != Ref::none && stored < arena_.node(table).size
                      ? Ref{arena_.node(table).words()[stored]}
                      : Ref::none;
  return row != Ref::none && epoch.lane < arena_.node(row).size &&
         arena_.node(row).words()[epoch.lane] >= epoch.tick;
}

void Ledger::hand_over(int rank, MessageLabel label, const Clock& clock) {
  const Ref release = publish(clock);
  Process& own = process(self_);
  const std::lock_guard held(own.lock);
  own.rank = rank;
  arena_.drop(std::exchange(own.messages.next(arena_), {label, release}).release);
}

void Ledger::take_over(FunctionRef<bool(int)> senders, MessageLabel label, Clock& clock) {
  read_processes();
  for (std::size_t index = 0; index < inward_.size(); ++index) {
    Process& other = header_.processes[index];
    const std::lock_guard held(other.lock);
    const auto& messages = other.messages;
    if (messages.count == 0 || !senders(other.rank)) {
      continue;
    }
    const auto is_wanted = [&](const MessageLabel& sent) {
      return label.number == 0 || (sent.channel == label.channel && sent.number == label.number);
    };
    std::uint64_t at = messages.count - 1;
    while (at > messages.oldest() && !is_wanted(messages.at(arena_, at).label)) {
      --at;
    }
    if (const Message& message = messages.at(arena_, at);
        is_wanted(message.label) || messages.has_wrapped()) {
      acquire(clock, message.release);
    }
  }
}

void Ledger::note_wait(const WaitEnd& wait) {
  Process& own = process(self_);
  const std::lock_guard held(own.lock);
  own.waits.next(arena_) = wait;
}

std::optional<WaitEnd> Ledger::wait_before(const Record& access) {
  Process& waiter = process(access.begun.process);
  const std::lock_guard held(waiter.lock);
  for (std::uint64_t index = waiter.waits.count; index-- > waiter.waits.oldest();) {
    const WaitEnd& wait = waiter.waits.at(arena_, index);
    if (wait.at.same_lane(access.begun) && wait.at.tick <= access.begun.tick) {
      return wait.launch.number == access.launch.number ? std::optional(wait) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::size_t Ledger::SourceHash::operator()(const Source& source) const {
  return ((source.site.hash() * 31 + source.launch.hash()) * 31 +
          reinterpret_cast<std::uintptr_t>(source.operation)) *
             8 +
         raw(source.agent.pipe);
}

OriginId Ledger::intern(const Source& source) {
  auto& [recent, recent_id] = recent_origins_[SourceHash{}(source) % recent_origins_.size()];
  if (recent_id != OriginId::none && recent == source) {
    return recent_id;
  }
  OriginId& id = origins_[source];
  if (id == OriginId::none) {
    const bool own_access = source.agent.kind == AgentKind::pipe &&
                            source.agent.pipe == Pipe::scalar && source.site.callee() == nullptr;
    const char* call = source.site.callee() != nullptr ? source.site.callee() : source.operation;
    id = store({source.site.locate(), own_access ? "" : call, source.agent, this_pe(),
                source.agent.kind == AgentKind::pipe && source.site.in_host_code(),
                source.kernel != nullptr ? source.kernel : "", source.launch.locate(),
                source.site.is_foreign() || source.launch.is_foreign()});
  }
  recent = source;
  return recent_id = id;
}

OriginId Ledger::intern(Ledger& other, OriginId id) {
  if (&other == this) {
    return id;
  }
  OriginId& borrowed = borrowed_origins_[other.id()][id];
  if (borrowed == OriginId::none) {
    borrowed = store(other.origin(id));
  }
  return borrowed;
}

void Ledger::forget(const Ledger& other) { borrowed_origins_.erase(other.id()); }

// Each instance of a loop lends the same origins again, so equal ones are stored once.
OriginId Ledger::store(const Origin& origin) {
  const std::string text = pack(origin.where) + '\0' + origin.call + '\0' + origin.kernel + '\0' +
                           pack(origin.launched_at) + '\0';
  const AgentName& agent = origin.agent;
  OriginId& id = stored_origins_[text + fmt::format("{} {} {} {}", raw(agent.kind),
                                                    raw(agent.core_type), raw(agent.pipe),
                                                    origin.pe ? describe(*origin.pe, {}) : "")];
  if (id == OriginId::none) {
    const Ref block = arena_.allocate(sizeof(StoredOrigin) + text.size());
    auto* stored = arena_.at<StoredOrigin>(block);
    *stored = {agent, origin.pe, origin.by_host_call, origin.is_foreign};
    std::ranges::copy(text, reinterpret_cast<char*>(stored + 1));
    id = OriginId{raw(block)};
  }
  return id;
}

Origin Ledger::origin(OriginId id) {
  const auto* stored = arena_.at<StoredOrigin>(Ref{raw(id)});
  const char* text = reinterpret_cast<const char*>(stored + 1);
  const auto next = [&] {
    std::string part = text;
    text += part.size() + 1;
    return part;
  };
  return {unpack_location(next()), next(), stored->agent,           stored->pe,
          stored->by_host_call,    next(), unpack_location(next()), stored->is_foreign};
}

void Ledger::complain(const Complaint& complaint) {
  const Ref letter = arena_.allocate(sizeof(Letter));
  Process& reader = process(complaint.read.done.process);
  const std::lock_guard held(reader.lock);
  *arena_.at<Letter>(letter) = {complaint, reader.letters.exchange(letter)};
}

std::vector<Complaint> Ledger::take_complaints() {
  std::vector<Complaint> complaints;
  Process& own = process(self_);
  if (own.letters == Ref::none) {
    return complaints;
  }
  const std::lock_guard held(own.lock);
  while (own.letters != Ref::none) {
    const Letter& letter = *arena_.at<Letter>(own.letters);
    complaints.push_back(letter.complaint);
    arena_.free(own.letters.exchange(letter.next), sizeof(Letter));
  }
  return complaints;
}

void Ledger::set_writing(bool writing) {
  std::atomic<std::uint32_t>& writes = process(self_).writes;
  const std::uint32_t count = writes.load(std::memory_order_relaxed);
  writes.store(count + (count % 2 != (writing ? 1 : 0) ? 1 : 0), std::memory_order_release);
}

// The wait is bounded, since two writers can each find the other's record.
void Ledger::wait_for_writer(ProcessIndex writer) {
  const std::atomic<std::uint32_t>& writes = process(writer).writes;
  const std::uint32_t count = writes;
  if (writer == self_ || count % 2 == 0) {
    return;
  }
  const auto deadline = WallClock::now() + (writer < self_ ? 5 : 1) * patience::kPeersWrite;
  while (writes == count && WallClock::now() < deadline) {
    sched_yield();
  }
}

}  // namespace shmsim::checker
