#include "bootstrap/meeting.h"

#include <fmt/core.h>

#include <algorithm>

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

Meeting::Meeting(Hello own, Switchboard& switchboard)
    : own_(std::move(own)), switchboard_(switchboard), seats_(own_.pes()) {}

void Meeting::receive(CallerId caller, const std::string& message) {
  Request request;
  const bool understood = request.ParseFromString(message) && request.version() != 0;
  const bool seated = is_seated(caller);
  if (understood && !seated && request.version() != kProtocolVersion) {
    turn_away(caller, Error(Cause::other_job,
                            fmt::format("the address belongs to a job of another version of shmsim "
                                        "(protocol {}, not {})",
                                        kProtocolVersion, request.version())));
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

void Meeting::greet(CallerId caller, const Request& request) {
  const Hello& hello = request.hello();
  if (const auto foreign = find_foreign(own_, hello)) {
    return turn_away(caller, *foreign);
  }
  // The caller wants the next job on this port, and will try until this one has made way.
  if (processes_.contains(hello.contact().process()) || (assembled_ && failure_)) {
    return switchboard_.hang_up(caller);
  }
  std::optional<Error> conflict = find_conflict(own_, hello);
  if (!conflict && seats_[hello.pe()].caller) {
    conflict = duplicate(hello);
  }
  if (assembled_) {
    return refuse(caller, conflict.value());  // Every seat is taken.
  }
  processes_.insert(hello.contact().process());
  if (conflict) {
    fail(*conflict);
  }
  if (failure_) {
    return refuse(caller, *failure_);
  }
  Seat& seat = seats_[hello.pe()];
  seat.caller = caller;
  seat.contact = hello.contact();
  pe_of_[caller] = hello.pe();
  Reply reply;
  reply.mutable_admitted();
  switchboard_.send(caller, seal(reply), Then::stay);
  arrive(seat, request);
}

Error Meeting::duplicate(const Hello& hello) const {
  return Error(
      Cause::duplicate_pe,
      fmt::format("duplicate PE id: processes {} and {} both claim to be PE {}",
                  seats_[hello.pe()].contact.process(), hello.contact().process(), hello.pe()));
}

void Meeting::contribute(CallerId caller, const Request& request) {
  if (failure_) {
    return refuse(caller, *failure_);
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
  Reply reply;
  if (assembled_) {
    rendezvous::Gathered& gathered = *reply.mutable_gathered();
    // Most rounds are barriers, whose cost must not grow with the square of the PEs.
    if (std::ranges::any_of(seats_, [](const Seat& seat) { return !seat.blob.empty(); })) {
      for (const Seat& seat : seats_) {
        gathered.add_blobs(seat.blob);
      }
    }
  } else {
    for (const Seat& seat : seats_) {
      *reply.mutable_welcome()->add_contacts() = seat.contact;
    }
  }
  assembled_ = true;
  waiting_ = 0;
  switchboard_.end_round();
  const Switchboard::Frame frame = seal(reply);
  for (Seat& seat : seats_) {
    seat.waiting = false;
    switchboard_.send(*seat.caller, frame, Then::stay);
  }
}

void Meeting::lost(CallerId caller) {
  if (const auto seat = pe_of_.find(caller); seat != pe_of_.end()) {
    const std::uint32_t pe = seat->second;
    fail(Error(Cause::peer_gone,
               fmt::format("PE {} (process {}) has gone, while the other PEs still need it", pe,
                           seats_[pe].contact.process())));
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
  for (const Seat& seat : seats_) {
    if (seat.waiting) {
      refuse(*seat.caller, error);
    }
  }
}

bool Meeting::owes_explanations() const {
  return !assembled_ && failure_ && failure_->cause() != Cause::missing_pe &&
         processes_.size() < seats_.size();
}

void Meeting::turn_away(CallerId caller, const Error& error) {
  last_turned_away_ = fmt::format("; a caller was turned away with \"{}\"", error.what());
  refuse(caller, error);
}

void Meeting::refuse(CallerId caller, const Error& error) {
  Reply reply;
  reply.mutable_failure()->set_cause(static_cast<std::uint32_t>(error.cause()));
  reply.mutable_failure()->set_text(error.what());
  switchboard_.send(caller, seal(reply), Then::hang_up);
}

}  // namespace shmsim::bootstrap
