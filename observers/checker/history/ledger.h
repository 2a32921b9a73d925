// The history of some memory, and all that is needed to read it in another process. A job has one
// ledger for its heaps, in shared memory; each process has another for the memory that is its own.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "device/base/site.h"
#include "device/order/agent.h"
#include "observers/checker/history/arena.h"
#include "observers/checker/history/clock.h"
#include "observers/checker/history/record.h"
#include "observers/checker/history/shadow.h"
#include "observers/checker/history/signal_log.h"

namespace shmsim::checker {

// The processes that this one has heard of, through any job. Its own comes first.
class ProcessDirectory {
 public:
  enum class Identity : std::uint64_t { none };

  ProcessDirectory();
  ProcessIndex index_of(Identity identity);
  Identity identity_of(ProcessIndex index) const { return identities_[raw(index)]; }

 private:
  std::vector<Identity> identities_;
};

// Where an access comes from, in this process's terms.
struct Source {
  Site site;
  const char* operation;
  AgentName agent;  // Without its index, which each record has.
  const char* kernel = nullptr;
  Site launch = {};

  bool operator==(const Source&) const = default;
};

// The same in any process's terms.
struct Origin {
  SourceLocation where;
  std::string call;  // Empty for a load or store that the program makes itself.
  AgentName agent;
  std::optional<PeId> pe;
  bool by_host_call = false;  // Its site is in host code, even if a core carries it out.
  std::string kernel = {};    // Empty unless a pipe does it for a kernel of the program.
  SourceLocation launched_at = {};
  bool is_foreign = false;  // Host code that another compiler has built asked for it.
};

// A write found an unordered read that may yet prove to be a poll. The reader's process decides.
struct Complaint {
  Record read;
  Record write;
  bool handed_over;
};

// The first write that would have ended a wait.
struct WaitEnd {
  Epoch at;
  OriginId wait;
  LaunchTag launch;
  bool was_known;  // The waiter came after it already.
  Record write;
};

// Names a message between hosts, which goes through another library.
struct MessageLabel {
  std::uint64_t channel = 0;
  std::uint64_t number = 0;  // From 1 in its channel. 0 asks for a sender's latest message of all.
};

class Ledger {
 public:
  static constexpr std::size_t kMaxProcesses = 16384;

  // The memory starts zeroed.
  Ledger(std::span<std::byte> memory, ProcessDirectory& processes);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  ArenaId id() const { return arena_.id(); }
  Arena& arena() { return arena_; }
  Shadow& shadow() { return shadow_; }
  SignalLog log_of(Span word);
  void prefetch_log_of(Span word) const;

  // ---- The two numberings of processes ----
  ProcessIndex self() const { return self_; }
  Epoch outward(Epoch own) const { return {self_, own.lane, own.tick}; }
  Epoch inward(Epoch stored) { return {known_as(stored.process), stored.lane, stored.tick}; }

  // ---- Clocks ----
  Ref publish(const Clock& clock);  // The caller owns the reference.
  void acquire(Clock& clock, Ref release);

  bool knows(Ref release, Epoch epoch);  // The epoch is numbered as in a clock.

  // A message leaves its sender's clock, under the sender's rank in that library. Where it is gone
  // by the time that it is taken, the sender's oldest remaining one stands in.
  void hand_over(int rank, MessageLabel label, const Clock& clock);
  void take_over(FunctionRef<bool(int rank)> senders, MessageLabel label, Clock& clock);

  // ---- The latest waits of each process, to explain a race ----
  void note_wait(const WaitEnd& wait);
  std::optional<WaitEnd> wait_before(const Record& access);

  // ---- Origins ----
  OriginId intern(const Source& source);
  OriginId intern(Ledger& other, OriginId id);
  Origin origin(OriginId id);
  void forget(const Ledger& other);  // It is about to go.

  // ---- Between processes ----
  void complain(const Complaint& complaint);
  std::vector<Complaint> take_complaints();

  // A record is made before its bytes change. These let another process wait for the bytes.
  void set_writing(bool writing);
  void wait_for_writer(ProcessIndex writer);

 private:
  struct Header;
  struct Process;
  struct SourceHash {
    std::size_t operator()(const Source& source) const;
  };
  // The cores of a kernel start with one table, and hear the same news one after another. They stay
  // with one table if they all take the result that the first has worked out.
  struct TableJoin {
    std::uint64_t version = 0;
    NodeCache published;
    Shared<ClockTable> result;
  };

  Process& process(ProcessIndex stored) const;
  ProcessIndex known_as(ProcessIndex stored) {
    if (raw(stored) >= inward_.size()) {
      read_processes();
    }
    return inward_[raw(stored)];
  }
  ProcessIndex stored_as(ProcessIndex known) {
    return raw(known) < outward_.size() ? outward_[raw(known)] : enrol(known);
  }
  ProcessIndex enrol(ProcessIndex known);
  void read_processes();
  void acquire_table(Clock& clock, Ref table);
  Ref publish(ClockTable& table);
  Ref publish(ClockRow& row);
  OriginId store(const Origin& origin);

  Header& header_;
  Arena arena_;
  Shadow shadow_;
  ProcessDirectory& processes_;
  std::vector<ProcessIndex> inward_;
  std::vector<ProcessIndex> outward_;
  ProcessIndex self_;
  std::array<TableJoin, 8> recent_joins_;
  std::size_t joins_ = 0;
  std::unordered_map<Source, OriginId, SourceHash> origins_;
  std::array<std::pair<Source, OriginId>, 251> recent_origins_{};  // By hash.
  std::map<ArenaId, std::unordered_map<OriginId, OriginId>> borrowed_origins_;
  std::unordered_map<std::string, OriginId> stored_origins_;  // By their contents.
};

}  // namespace shmsim::checker
