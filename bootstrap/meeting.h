// The hub's rules, apart from its sockets.
//
// A job goes through rounds, in each of which every PE sends one request and waits. The first round
// is the rendezvous. A round ends when all have sent, or fails when the least patient PE's time is
// up or a PE hangs up. A failure is final, and every PE is told at once.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bootstrap/error.h"
#include "bootstrap/secret.h"
#include "proto/rendezvous.pb.h"

namespace shmsim::bootstrap {

enum class CallerId : std::uint64_t {};  // One connection. Later ones have greater numbers.

// What a meeting needs of the network. None of these calls back into the meeting.
class Switchboard {
 public:
  using Frame = std::shared_ptr<const std::string>;
  enum class Then : bool { stay, hang_up };

  virtual void send(CallerId caller, Frame frame, Then then) = 0;
  virtual void hang_up(CallerId caller) = 0;
  virtual std::string ip_called_by(CallerId caller) = 0;
  virtual void stop_listening() = 0;
  // Asks for a call of Meeting::time_is_up after this long, unless one is due sooner.
  virtual void limit_round(std::chrono::milliseconds limit) = 0;
  virtual void end_round() = 0;

 protected:
  ~Switchboard() = default;
};

class Meeting {
 public:
  Meeting(rendezvous::Hello own, Secret secret, Switchboard& switchboard);

  void receive(CallerId caller, const std::string& message);
  void lost(CallerId caller);
  void time_is_up();
  void fail(const Error& error);
  // For a caller that is not of this job, which goes on. If PEs then stay missing, the last reason
  // is given with their numbers.
  void turn_away(CallerId caller, const Error& error);
  void note_turned_away(std::string_view why);

  bool is_seated(CallerId caller) const { return pe_of_.contains(caller); }
  bool is_assembled() const { return assembled_; }
  // The rendezvous has failed, and some PEs have not yet come to hear why.
  bool owes_explanations() const;

 private:
  struct Seat {
    std::optional<CallerId> caller;
    bool waiting = false;
    rendezvous::Contact contact;
    std::uint64_t host = 0;
    std::string host_name;
    std::string blob;
  };

  void challenge(CallerId caller);
  std::string challenge_for(CallerId caller) const;
  std::optional<Error> find_stranger(CallerId caller, const rendezvous::Hello& hello) const;
  void greet(CallerId caller, const rendezvous::Request& request);
  void contribute(CallerId caller, const rendezvous::Request& request);
  void arrive(Seat& seat, const rendezvous::Request& request);
  void finish_round();
  void welcome();
  void hand_out_blobs();
  void refuse(CallerId caller, const Error& error);
  Error duplicate(const rendezvous::Hello& hello) const;

  const rendezvous::Hello own_;
  const Secret secret_;
  const std::string salt_ = secret_ ? random_bytes(kSecretBytes) : "";
  Switchboard& switchboard_;
  std::vector<Seat> seats_;
  std::map<CallerId, std::uint32_t> pe_of_;
  std::set<std::pair<std::uint64_t, int>> processes_;    // Of this job, with their hosts.
  std::vector<std::vector<std::uint32_t>> pes_by_host_;  // Once all have come.
  std::uint32_t waiting_ = 0;
  bool assembled_ = false;
  std::optional<Error> failure_;
  std::string last_turned_away_;
};

}  // namespace shmsim::bootstrap
