#include "bootstrap/session.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <system_error>

#include "bootstrap/endpoint.h"
#include "bootstrap/hub.h"
#include "bootstrap/launch_record.h"
#include "bootstrap/link.h"
#include "bootstrap/mailbox.h"
#include "bootstrap/mpi_library.h"
#include "bootstrap/peer_watch.h"

namespace shmsim::bootstrap {
namespace {

// The kernel counts a user's descriptors in flight, over all jobs, against the open-file limit.
constexpr std::uint32_t kMostInFlight = 128;

struct Venue {
  Address address;
  std::string job;
  int bound_socket = -1;
  std::optional<Invitation> invitation = {};
};

Venue venue_of(const AtAddress& at, const Member&) {
  return {at.address, launched_job(at.address), at.bound_socket};
}

Venue venue_of(const UniqueId& id, const Member& member) {
  const std::optional<Invitation> invitation = read_unique_id(id);
  if (!invitation) {
    throw Error(Cause::bad_address, "the unique ID was not made by aclshmemx_get_uniqueid");
  }
  if (invitation->host != host_identity()) {
    throw Error(Cause::other_host,
                fmt::format("PE {} runs on '{}', but its unique ID was made on a different host or "
                            "container; all PEs of a job must run on one host",
                            member.pe, host_name()));
  }
  return {invitation->address, std::to_string(invitation->secret), -1, invitation};
}

Venue venue_of(const ThroughMpi& through, const Member& member) {
  return venue_of(mpi::agree_on_unique_id(through.communicator, member.pe, member.pes), member);
}

rendezvous::Hello introduce(const Member& member, const Venue& venue, const Mailbox& mailbox,
                            const Mailbox& lifeline) {
  rendezvous::Hello hello;
  hello.set_job(venue.job);
  hello.set_user(::geteuid());
  hello.set_host(host_identity());
  hello.set_host_name(host_name());
  hello.set_pe(member.pe);
  hello.set_pes(member.pes);
  for (const Term& term : member.terms) {
    rendezvous::Term& sent = *hello.add_terms();
    sent.set_name(term.name);
    sent.set_value(term.value);
  }
  hello.mutable_contact()->set_process(::getpid());
  hello.mutable_contact()->set_mailbox(mailbox.name());
  hello.mutable_contact()->set_lifeline(lifeline.name());
  return hello;
}

// The hub holds a socket for each PE.
void raise_file_limit(std::uint32_t pes) {
  constexpr rlim_t kForTheProgram = 512;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < pes + kForTheProgram) {
    limit.rlim_cur = std::min(limit.rlim_max, limit.rlim_cur + pes + kForTheProgram);
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
}

}  // namespace

struct Session::Parts {
  void meet(const Venue& venue) {
    const Endpoint endpoint = resolve_on_this_host(venue.address);
    const rendezvous::Hello hello = introduce(member, venue, mailbox, lifeline);
    if (member.pe == 0) {
      raise_file_limit(member.pes);
      hub.emplace(listen_at(endpoint, venue.bound_socket), hello);
    }
    if (venue.invitation) {
      release_port(*venue.invitation);
    }
    welcome = link.emplace(endpoint).join(hello, unless_patient(member.join_timeout));
    if (static_cast<std::uint32_t>(welcome.contacts_size()) != member.pes) {
      throw Error(Cause::other_job, "PE 0 has answered with the members of another job");
    }
  }

  rendezvous::Gathered exchange(std::string_view blob, bool leaving = false) {
    if (::getpid() != process || !link) {
      throw Error(Cause::peer_gone,
                  "this process has left the job, or is a fork of one of its PEs");
    }
    rendezvous::Contribution contribution;
    contribution.set_blob(blob.data(), blob.size());
    contribution.set_leaving(leaving);
    return link->exchange(contribution, unless_patient(member.control_timeout));
  }

  void deliver_to(std::uint32_t pe, int file) {
    const rendezvous::Contact& contact = welcome.contacts(static_cast<int>(pe));
    if (!deliver(file, contact.mailbox(), contact.process())) {
      throw Error(
          Cause::peer_gone,
          fmt::format("PE {} (process {}) has gone, or is not this user's", pe, contact.process()));
    }
  }

  const Member member;
  const pid_t process = ::getpid();
  Mailbox mailbox = {};
  Mailbox lifeline = {};
  std::optional<Hub> hub = {};
  std::optional<Link> link = {};
  rendezvous::Welcome welcome = {};
  std::optional<PeerWatch> watch = {};
};

Session::Session(const MeetingPoint& where, const Member& member) try : parts_(new Parts{member}) {
  parts_->meet(std::visit([&](const auto& point) { return venue_of(point, member); }, where));
  const bool first = member.pe == 0;
  Descriptor roster = share((first ? PeerWatch::create_roster(member.pes) : Descriptor()).get());
  Descriptor bell = share((first ? PeerWatch::create_bell() : Descriptor()).get());
  std::vector<PeerWatch::Peer> peers;
  for (const rendezvous::Contact& contact : parts_->welcome.contacts()) {
    peers.push_back({contact.process(), contact.lifeline()});
  }
  parts_->watch.emplace(member.pe, std::move(peers), std::move(roster), std::move(bell));
} catch (const std::system_error& error) {  // Of Asio, or of a thread that cannot start.
  errno = error.code().value();
  throw_system_error("join the job");
}

Session::~Session() {
  // A forked child lacks the threads, and shares the parent's event queues, so it touches nothing.
  if (::getpid() != parts_->process) {
    static_cast<void>(parts_.release());
  }
}

std::vector<std::string> Session::all_gather(std::string_view blob) {
  if (blob.size() > kMaxBlobBytes) {
    throw Error(Cause::out_of_resources,
                fmt::format("cannot gather {} bytes from a PE: the most is {}", blob.size(),
                            kMaxBlobBytes));
  }
  const rendezvous::Gathered gathered = parts_->exchange(blob);
  std::vector<std::string> blobs(gathered.blobs().begin(), gathered.blobs().end());
  blobs.resize(parts_->member.pes);
  return blobs;
}

void Session::barrier() { parts_->exchange({}); }

Descriptor Session::share(int file) {
  const Member& member = parts_->member;
  Descriptor own;
  if (member.pe == 0 && !(own = Descriptor(::fcntl(file, F_DUPFD_CLOEXEC, 0)))) {
    throw_system_error("share the job's memory");
  }
  for (std::uint32_t first = 1; first < member.pes; first += kMostInFlight) {
    const std::uint32_t end = std::min(first + kMostInFlight, member.pes);
    for (std::uint32_t pe = first; member.pe == 0 && pe < end; ++pe) {
      parts_->deliver_to(pe, file);
    }
    barrier();
    if (member.pe >= first && member.pe < end) {
      own = parts_->mailbox.collect(parts_->welcome.contacts(0).process());
    }
  }
  return own;
}

void Session::watch_peers(std::function<void(std::uint32_t pe)> ended) {
  if (parts_->watch && ::getpid() == parts_->process) {
    parts_->watch->notify(std::move(ended));
  }
}

void Session::leave() {
  parts_->exchange({}, /*leaving=*/true);
  parts_->watch->mark_left();
  parts_->watch.reset();
  parts_->link.reset();
  parts_->hub.reset();
}

}  // namespace shmsim::bootstrap
