// Passes batches between this island's PEs and the islands that serve them, and tells each side
// when a PE or a host has gone. It runs until the PEs of all islands have, as those of the others
// may still need this one's memory.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bootstrap/mailbox.h"
#include "tools/gateway/network.h"
#include "tools/gateway/service.h"

namespace shmsim::gateway {

class Gateway {
 public:
  Gateway(const Plan& plan, int file);

  Card card() const;
  // Returns once all other gateways have been heard. Throws std::runtime_error.
  void meet(const Introductions& introductions);
  void run();

 private:
  struct Resident {
    PeId pe;
    pid_t process;
    bootstrap::Descriptor calls = {};
    bootstrap::Descriptor news = {};  // Its end is the only news.
    std::map<std::uint32_t, IslandId> trays_out = {};
    bool has_called = false;
    bool is_announced = false;                                     // As having left or ended.
    WallClock::time_point died_at = WallClock::time_point::max();  // Until then.
  };
  struct Neighbour {
    bool was_heard = false;
    bool is_done = false;
    bool is_lost = false;
    std::int64_t missed_beats = 0;  // Counted, as this process may itself have been held up.
    WallClock::time_point progress = {};
    bool has_stopped_member = false;
  };
  struct Pulse;

  void listen_to(int descriptor, std::uint64_t tag) const;
  void wait_for_events();
  void move_network_on(bool has_heard_a_pe);
  void beat();
  void hear_beat(Neighbour& neighbour, const Pulse& pulse);
  void admit_callers();
  void hear(Resident& resident);
  void pass_on(Resident& resident, const BatchTicket& ticket);
  void receive(IslandId from, const Label& label, Bytes body);
  void hand_back(Asker asker, Bytes reply, std::uint32_t answer_bytes);
  void note_gone(Resident& resident);
  void announce(Resident& resident);
  void note_end_elsewhere(PeId pe, Bytes body);
  void lose(IslandId island);
  void tell_of_ending() const;
  void tell_all(const Label& label, Bytes body);
  bool has_residents() const;
  std::size_t place_of(PeId pe) const;
  const Board& board() const { return service_.board(); }

  const Plan plan_;
  const IslandId own_;
  Service service_;
  Network network_;
  bootstrap::Mailbox door_;
  bootstrap::Descriptor events_;
  std::vector<Resident> residents_;
  std::map<IslandId, Neighbour> neighbours_;
  WallClock::time_point next_beat_;
  std::int64_t beats_ = 0;
  bool network_is_busy_ = true;
  int idle_rounds_ = 0;  // In a row.
  bool expects_callers_ = true;
  bool has_said_done_ = false;
};

}  // namespace shmsim::gateway
