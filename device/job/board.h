// The state that the machines of one job share, so that they can wake each other and agree on who
// goes on when none can. It starts as zeros. A process outside any job has a board of its own.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "device/findings/finding_log.h"
#include "device/islands/channel.h"
#include "device/order/agent.h"
#include "device/os/futex.h"
#include "device/os/shared_lock.h"

namespace shmsim {

// What a PE with nothing to run tells the others.
struct Standing {
  Time next = kNever;   // Its earliest event, while PEs take turns.
  Time retry = kNever;  // Its earliest poll or timeout that goes on without any write.
  // It may yet act in a way that shmsim cannot foresee, so its waiting proves nothing.
  bool may_act = false;
  bool host_absent = false;  // A host thread is blocked on something unknown.
  bool in_collective = false;
  bool in_rendezvous = false;
  bool in_point_to_point = false;
};

enum class Fate : std::uint32_t { running, left, exited };

// A slot keeps how long before kNever a time is, so that zeros mean none.
constexpr std::int64_t earliness(Time time) { return (kNever - time).count(); }

struct alignas(64) Slot {
  std::atomic<std::uint32_t> bell;  // See Board.
  std::atomic<std::uint32_t> granted;
  Grant grant;        // Valid while `granted`.
  Standing standing;  // Valid while the PE is idle.
  std::atomic<std::uint32_t> collectives_entered;
  std::atomic<Time> collective_entered_at;
  std::atomic<std::uint32_t> rendezvous_entered;
  std::atomic<bool> is_guest;  // Its machine answers to another job's board.
  std::atomic<Fate> fate;
  std::atomic<int> exit_status;
  std::atomic<PeId> number;             // As this_pe().
  std::atomic<std::int64_t> heartbeat;  // On the wall.
  std::atomic<std::uint32_t> picture_round;
  std::atomic<std::int64_t> next_work;  // These three are for step.h.
  std::atomic<std::int64_t> unseen_write;
  std::atomic<std::int64_t> host_work;
};

// One fiber or host thread in the picture of a job. Texts are cut to fit.
struct WaiterRecord {
  enum class Role : std::uint8_t { core, host, derived, running };

  AgentName who;
  Role role;
  std::array<char, 256> words;
  std::array<char, 1024> detail;  // Lines.
  std::array<char, 8192> where;   // A packed SourceLocation.
};

struct Picture {
  std::uint32_t count;
  std::array<WaiterRecord, 160> waiters;
};

// Why the job ends.
struct alignas(8) Ending {
  enum class Cause : std::uint8_t {
    none,
    death,      // Of a PE, by a signal or in some other way that it could not announce.
    failure,    // A PE has exited with a status other than 0.
    verdict,    // A deadlock, a timeout, an interrupt or a global exit: the status is every PE's.
    lost_host,  // That of the PE has died, or cannot be reached.
    lost_gateway,  // That of the PE's host has died.
  };

  int process;
  std::uint16_t pe;
  std::uint8_t status;
  Cause cause;
};

// Of some PEs, as step.h means it. Each is an earliness.
struct EarliestWork {
  std::int64_t of_hosts = 0;
  std::int64_t of_devices = 0;

  void add(const EarliestWork& other) {
    *this = {std::max(of_hosts, other.of_hosts), std::max(of_devices, other.of_devices)};
  }
};

// One PE at a time asks the other islands, for all PEs of its own.
struct WorkElsewhere {
  SharedLock asking;
  std::atomic<std::int64_t> of_hosts;
  std::atomic<std::int64_t> of_devices;
  std::atomic<WallClock::time_point> asked_at;  // Written last.
};

struct BoardHeader {
  std::atomic<std::uint32_t> idle_count;
  std::array<SharedLock, raw(JobLockId::count)> locks;  // Of a job on one host.
  std::uint64_t confirmed_progress;       // Under the lock for deciding, as are the grants.
  std::atomic<std::int64_t> progress_at;  // On the wall: when a PE here last did real work.
  std::atomic<std::int64_t> progress_elsewhere_at;         // The same for the other islands.
  std::atomic<std::int32_t> islands_with_stopped_members;  // Of the others, as the gateway hears.
  std::atomic<std::int64_t> warned_at;  // The progress_at of the last stall that was reported.
  std::atomic<WallClock::time_point> last_rendezvous;  // When any PE last entered one.
  std::atomic<std::uint32_t> picture_round;
  std::atomic<Ending> ending;  // Written once.
  std::atomic<bool> is_over;   // Every PE now stops where it stands.
  WorkElsewhere work_elsewhere;
  // These two spare the other islands questions; see Turns.
  std::atomic<std::uint32_t> last_busy_island;  // Counted from 1.
  std::atomic<WallClock::time_point> last_unprompted_meeting;
  SharedFindings findings;
};

// What an island tells the others of its board. The times are of its own wall clock.
struct IslandState {
  IslandId island{};
  bool all_idle = false;
  std::uint64_t rings = 0;  // Of all its bells.
  WallClock::time_point now = {};
  WallClock::time_point last_progress = {};
  WallClock::time_point last_rendezvous = {};
  Ending ending = {};  // Translated.
};

// Each PE has a bell: a count of rings, and whether it is idle, asleep or gone. Whoever rings an
// idle PE takes it off the idle count, before it has even woken. So when the count equals the
// number of PEs here, none runs and none is about to. A board reaches only the PEs of its own
// island; see overview.h for the others.
class Board {
 public:
  static std::uint64_t bytes_for(std::uint32_t members);

  // `islands` has that of each member. The channel is null on one host, and in a gateway.
  Board(std::byte* memory, PeId self, std::vector<IslandId> islands, Channel* channel);

  PeId self() const { return self_; }
  std::uint32_t members() const { return static_cast<std::uint32_t>(slots_.size()); }
  BoardHeader& header() const { return *header_; }
  std::span<Slot> slots() const { return slots_; }
  Slot& slot(PeId pe) const { return slots_[raw(pe)]; }
  Slot& own() const { return slot(self_); }
  Picture& picture(PeId pe) const { return pictures_[raw(pe)]; }

  Channel* channel() const { return channel_; }
  IslandId island_of(PeId pe) const { return islands_[raw(pe)]; }
  bool is_here(PeId pe) const { return island_of(pe) == island_of(self_); }
  std::span<const PeId> here() const { return here_; }

  // Returns the one that stands.
  Ending offer(Ending ending) const;
  // To or from the form in which it passes between islands, whose processes may have one number.
  Ending translate(Ending ending) const;
  void declare_over() const;

  // ---- What any PE of the job may ask ----
  IslandState state() const;
  void serve(const request::Look& request, std::vector<std::byte>& answer) const;
  EarliestWork serve(const request::FindEarliestWork& request) const;
  void serve(const request::ExpectHosts& request) const;
  void serve(const request::Poke& request) const;
  void serve(const request::GrantTurn& request) const;
  void serve(const request::RingAll& request) const;

  void ring(PeId pe) const;  // Safe in a signal handler.
  void ring_all() const;
  void ring_any() const;  // One that has not retired.
  // Notes a write that a PE has yet to look at.
  void poke(PeId pe, Time time) const { raise_to(slot(pe).unseen_write, earliness(time)); }
  static EarliestWork work_of(Slot& slot, Time excused_before);
  static Time poked_at(const Slot& slot) { return kNever - Duration(slot.unseen_write); }

  std::uint32_t rings() const { return own().bell.load() >> kCountShift; }
  // Fails if the bell has been rung since `rings`.
  bool become_idle(std::uint32_t rings) const;
  static bool is_idle(const Slot& slot) { return (slot.bell & kIdle) != 0; }
  bool all_idle() const { return header_->idle_count >= here_.size(); }
  // Returns whether the bell has been rung since `rings`.
  bool sleep(std::uint32_t rings, WallTime limit = patience::kEndless) const;

  // Between two heartbeats of an idle PE.
  WallTime longest_sleep(PeId pe) const;
  // One here has missed its heartbeat: it has been stopped, or sits in a debugger.
  bool has_stopped_member() const;

  // The PE counts as idle from now on, however it is rung.
  void retire(PeId pe) const;
  void come_out_of_retirement() const;
  static bool is_retired(const Slot& slot) { return (slot.bell & kRetired) != 0; }

 private:
  static constexpr std::uint32_t kIdle = 1;
  static constexpr std::uint32_t kAsleep = 2;
  static constexpr std::uint32_t kRetired = 4;
  static constexpr unsigned kCountShift = 3;

  bool set_unless_rung(std::uint32_t rings, std::uint32_t bit, std::uint32_t& word) const;

  PeId self_;
  std::vector<IslandId> islands_;
  std::vector<PeId> here_;
  Channel* channel_;
  BoardHeader* header_;
  std::span<Slot> slots_;
  Picture* pictures_;
};

}  // namespace shmsim
