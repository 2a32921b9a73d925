#include "bootstrap/meeting.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bootstrap/admission.h"
#include "bootstrap/framing.h"

namespace shmsim::bootstrap {
namespace {

using rendezvous::Hello;
using rendezvous::Reply;
using rendezvous::Request;
using Then = Switchboard::Then;

constexpr std::uint64_t kMostPatienceMs = std::uint64_t{1} << 42;  // Fits the clock's range.

Switchboard::Frame seal(Reply& reply) {
  reply.set_version(kProtocolVersion);
  return std::make_shared<const std::string>(frame(reply.SerializeAsString()));
}

}  // namespace

Meeting::Meeting(Hello own, Secret secret, Switchboard& switchboard)
    : own_(std::move(own)),
      secret_(std::move(secret)),
      switchboard_(switchboard),
      seats_(own_.pes()) {}

void Meeting::receive(CallerId caller, const std::string& message) {
  Request request;
  const bool understood = request.ParseFromString(message) && request.version() != 0;
  const bool seated = is_seated(caller);
  if (understood && !seated && request.version() != kProtocolVersion) {
    turn_away(caller, Error(Cause::other_job,
                            fmt::format("the address belongs to a job of another version of shmsim "
                                        "(protocol {}, not {})",
                                        kProtocolVersion, request.version())));
  } else if (understood && !seated && request.has_knock()) {
    challenge(caller);
  } else if (understood && !seated && request.has_hello()) {
    greet(caller, request);
  } else if (understood && seated && request.has_contribution() &&
             !seats_[pe_of_.at(caller)].waiting) {
    contribute(caller, request);
  } else {
    switchboard_.hang_up(caller);
    lost(caller);
  }
}

void Meeting::challenge(CallerId caller) {
  if (!secret_) {
    return turn_away(caller, lack_of_secret(own_.host_name()));
  }
  Reply reply;
  reply.mutable_challenge()->set_nonce(challenge_for(caller));
  switchboard_.send(caller, seal(reply), Then::stay);
}

std::string Meeting::challenge_for(CallerId caller) const {
  return salt_ + std::to_string(static_cast<std::uint64_t>(caller));
}

std::optional<Error> Meeting::find_stranger(CallerId caller, const Hello& hello) const {
  if (secret_ && !secret_.accepts(Secret::Prover::pe, challenge_for(caller), hello.proof())) {
    return Error(
        Cause::other_job,
        fmt::format("the address belongs to a job with another secret (see {})", kSecretVariable));
  }
  if (!secret_ && hello.host() != own_.host()) {
    return lack_of_secret(own_.host_name());
  }
  return find_foreign(own_, hello);
}

void Meeting::greet(CallerId caller, const Request& request) {
  const Hello& hello = request.hello();
  if (const auto foreign = find_stranger(caller, hello)) {
    return turn_away(caller, *foreign);
  }
  const std::pair process(hello.host(), hello.contact().process());
  // The caller wants the next job on this port, and will try until this one has made way.
  if (processes_.contains(process) || (assembled_ && failure_)) {
    return switchboard_.hang_up(caller);
  }
  std::optional<Error> conflict = find_conflict(own_, hello);
  if (!conflict && seats_[hello.pe()].caller) {
    conflict = duplicate(hello);
  }
  if (assembled_) {
    return refuse(caller, conflict.value());  // Every seat is taken.
  }
  processes_.insert(process);
  if (conflict) {
    fail(*conflict);
  }
  if (failure_) {
    return refuse(caller, *failure_);
  }
  Seat& seat = seats_[hello.pe()];
  seat.caller = caller;
  seat.contact = hello.contact();
  seat.contact.set_pe(hello.pe());
  seat.host = hello.host();
  seat.host_name = hello.host_name();
  pe_of_[caller] = hello.pe();
  Reply reply;
  rendezvous::Admitted& admitted = *reply.mutable_admitted();
  if (secret_) {
    admitted.set_proof(secret_.prove(Secret::Prover::hub, hello.nonce()));
    admitted.set_host_name(own_.host_name());
  }
  switchboard_.send(caller, seal(reply), Then::stay);
  arrive(seat, request);
}

Error Meeting::duplicate(const Hello& hello) const {
  const Seat& seat = seats_[hello.pe()];
  const auto process = [&](int number, const std::string& host) {
    return seat.host == hello.host() ? std::to_string(number)
                                     : fmt::format("{} on host '{}'", number, host);
  };
  return Error(Cause::duplicate_pe,
               fmt::format("duplicate PE id: processes {} and {} both claim to be PE {}",
                           process(seat.contact.process(), seat.host_name),
                           process(hello.contact().process(), hello.host_name()), hello.pe()));
}

void Meeting::contribute(CallerId caller, const Request& request) {
  if (failure_) {
    return;
  }
  if (request.contribution().leaving()) {
    switchboard_.stop_listening();
  }
  Seat& seat = seats_[pe_of_.at(caller)];
  seat.blob = request.contribution().blob();
  arrive(seat, request);
}

void Meeting::arrive(Seat& seat, const Request& request) {
  seat.waiting = true;
  if (++waiting_ == seats_.size()) {
    finish_round();
  } else {
    switchboard_.limit_round(
        std::chrono::milliseconds(std::min(request.patience_ms(), kMostPatienceMs)));
  }
}

void Meeting::finish_round() {
  waiting_ = 0;
  for (Seat& seat : seats_) {
    seat.waiting = false;
  }
  switchboard_.end_round();
  std::exchange(assembled_, true) ? hand_out_blobs() : welcome();
}

void Meeting::welcome() {
  rendezvous::Layout layout;
  std::map<std::uint64_t, std::uint32_t> index_of;
  for (std::uint32_t pe = 0; pe < seats_.size(); ++pe) {
    const auto [entry, is_new] = index_of.try_emplace(seats_[pe].host, pes_by_host_.size());
    if (is_new) {
      pes_by_host_.emplace_back();
      rendezvous::Layout::Host& host = *layout.add_hosts();
      host.set_name(seats_[pe].host_name);
      host.set_identity(seats_[pe].host);
      host.set_first_pe(pe);
    }
    pes_by_host_[entry->second].push_back(pe);
    layout.add_host_of(entry->second);
  }
  const std::size_t most = std::ranges::max(pes_by_host_, {}, std::ranges::size).size();
  const bool spans_hosts = pes_by_host_.size() > 1;
  for (const std::vector<std::uint32_t>& pes : pes_by_host_) {
    Reply reply;
    rendezvous::Welcome& welcome = *reply.mutable_welcome();
    welcome.set_most_on_a_host(most);
    welcome.set_first_process(seats_[pes.front()].contact.process());
    rendezvous::Layout& own = *welcome.mutable_layout() = layout;
    for (const std::uint32_t pe : pes) {
      *own.add_neighbours() = seats_[pe].contact;
    }
    if (spans_hosts && pes.front() == 0) {
      own.set_hub_ip(switchboard_.ip_called_by(*seats_[pes_by_host_[1].front()].caller));
    }
    const Switchboard::Frame whole = seal(reply);
    welcome.clear_layout();
    for (std::uint32_t place = 0; place < pes.size(); ++place) {
      welcome.set_place(place);
      switchboard_.send(*seats_[pes[place]].caller, spans_hosts && place != 0 ? seal(reply) : whole,
                        Then::stay);
    }
  }
}

void Meeting::hand_out_blobs() {
  Reply reply;
  rendezvous::Gathered& gathered = *reply.mutable_gathered();
  Switchboard::Frame brief;
  // Most rounds are barriers, whose cost must not grow with the square of the PEs.
  if (std::ranges::any_of(seats_, [](const Seat& seat) { return !seat.blob.empty(); })) {
    if (pes_by_host_.size() > 1) {
      gathered.set_passed_on(true);
      brief = seal(reply);
    }
    for (const Seat& seat : seats_) {
      gathered.add_blobs(seat.blob);
    }
  }
  const Switchboard::Frame whole = seal(reply);
  for (const std::vector<std::uint32_t>& pes : pes_by_host_) {
    for (const std::uint32_t pe : pes) {
      switchboard_.send(*seats_[pe].caller, brief && pe != pes.front() ? brief : whole, Then::stay);
    }
  }
}

void Meeting::lost(CallerId caller) {
  if (const auto found = pe_of_.find(caller); found != pe_of_.end()) {
    const Seat& seat = seats_[found->second];
    fail(Error(
        Cause::peer_gone,
        fmt::format("{} (process {}) has gone{}, while the other PEs still need it",
                    name_pe(found->second, secret_ ? seat.host_name : ""), seat.contact.process(),
                    seat.host != own_.host() ? " or is cut off" : "")));
  }
}

void Meeting::time_is_up() {
  std::vector<std::uint32_t> absent;
  for (std::uint32_t pe = 0; pe < seats_.size(); ++pe) {
    if (!seats_[pe].waiting) {
      absent.push_back(pe);
    }
  }
  if (assembled_) {
    return fail(Error(Cause::control_timeout,
                      fmt::format("timed out waiting for {} at a barrier", name_pes(absent))));
  }
  fail(Error(Cause::missing_pe,
             fmt::format("the rendezvous timed out: {} did not come (the job has {} PEs){}",
                         name_pes(absent), seats_.size(), last_turned_away_)));
}

void Meeting::fail(const Error& error) {
  if (failure_) {
    return;
  }
  failure_ = error;
  switchboard_.end_round();
  // Those that do not wait yet would otherwise find PE 0 gone, and blame it.
  for (const Seat& seat : seats_) {
    if (seat.caller) {
      refuse(*seat.caller, error);
    }
  }
}

bool Meeting::owes_explanations() const {
  return !assembled_ && failure_ && failure_->cause() != Cause::missing_pe &&
         processes_.size() < seats_.size();
}

void Meeting::turn_away(CallerId caller, const Error& error) {
  note_turned_away(error.what());
  refuse(caller, error);
}

void Meeting::note_turned_away(std::string_view why) {
  last_turned_away_ = fmt::format("; a caller was turned away with \"{}\"", why);
}

void Meeting::refuse(CallerId caller, const Error& error) {
  Reply reply;
  reply.mutable_failure()->set_cause(static_cast<std::uint32_t>(error.cause()));
  reply.mutable_failure()->set_text(error.what());
  switchboard_.send(caller, seal(reply), Then::hang_up);
}

}  // namespace shmsim::bootstrap
