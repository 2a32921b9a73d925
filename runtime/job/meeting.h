// The barrier between PEs, behind every team barrier and every collective call of the hosts.
//
// Each member writes a seat of its own. Whoever turns out to be last reads all seats and writes the
// release, for which the others wait. That is two accesses and one wake-up for each PE, and order
// and time pass through memory like a program's own. Who is last depends on the operating system,
// so a meeting ends a fixed time after its latest arrival, whoever did the gathering.
//
// In a plain run on several hosts each island has a copy of the room. The last there to arrive
// takes its seats to the room's own island, and the release is written to every copy.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/base/site.h"
#include "device/memory/window.h"
#include "device/order/waiting.h"
#include "runtime/job/hall.h"
#include "runtime/job/members.h"

namespace shmsim {

class Board;

// What a PE has come to a meeting for. All members must have come for the same.
struct Errand {
  enum class Kind : std::uint16_t { barrier, allocate, free, finalize, collective };
  static constexpr std::uint64_t kNowhere = ~std::uint64_t{0};

  Kind kind = Kind::barrier;
  bool in_host_memory = false;
  PeId pe{};  // Filled in by the meeting.
  std::uint64_t bytes = 0;
  std::uint64_t offset = 0;  // In the heap; for a collective, the rest of its terms.

  bool agrees_with(const Errand& other) const {
    return kind == other.kind && in_host_memory == other.in_host_memory && bytes == other.bytes &&
           offset == other.offset;
  }
};

struct Disagreement {
  Errand first;  // The first member's.
  Errand other;
};

// Who comes for this PE: a host thread, a stream, or the scalar unit of a core.
struct Attendee {
  Agent& agent;
  HostCall call;
  Core* core = nullptr;
  Board* board = nullptr;  // If the job's hosts meet, and so are in step when they part.
};

// This PE's place in one room.
class Meeting {
 public:
  Meeting(const MeetingHall& hall, GmAddress room, const Members& members);

  // Returns once every member has attended as often as this one.
  std::optional<Disagreement> attend(const Attendee& attendee, Errand errand = {});

 private:
  struct Seat;
  struct Release;
  class Visit;

  void take_turn(const Attendee& attendee);
  bool arrives_last(std::uint64_t round) const;
  void release_other_islands(const Release& release) const;
  IslandId island_of_seat(std::uint32_t rank) const;
  Release gather(const Visit& visit, Board* board, std::uint64_t round) const;
  std::string describe_wait(const char* call, std::uint64_t round) const;
  GmAddress seat(std::uint32_t rank) const;

  const MeetingHall& hall_;
  const Window& window_;
  GmAddress room_;
  Members members_;
  std::uint32_t rank_;
  std::vector<std::uint32_t> ranks_here_;  // These two where each island has a copy.
  std::vector<IslandId> other_islands_;
  std::optional<HostCall> in_progress_;
  WaitList turn_;
};

}  // namespace shmsim
