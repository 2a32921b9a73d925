#include "bootstrap/session.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <system_error>

#include "bootstrap/admission.h"
#include "bootstrap/endpoint.h"
#include "bootstrap/hub.h"
#include "bootstrap/launch_record.h"
#include "bootstrap/link.h"
#include "bootstrap/mailbox.h"
#include "bootstrap/memory_file.h"
#include "bootstrap/mpi_library.h"
#include "bootstrap/peer_watch.h"
#include "bootstrap/secret.h"

namespace shmsim::bootstrap {
namespace {

// The kernel counts a user's descriptors in flight, over all jobs, against the open-file limit.
constexpr std::uint32_t kMostInFlight = 128;

struct Venue {
  Address address;
  std::string job;
  Secret secret;
  int bound_socket = -1;
  std::optional<Invitation> invitation = {};
};

Venue venue_of(const AtAddress& at, const Member&) {
  Venue venue{at.address, launched_job(at.address), Secret::from_environment(), at.bound_socket};
  // PE 0 would otherwise wait for PEs that cannot come.
  if (!venue.secret && !venue.job.empty() && !at.address.means_loopback()) {
    throw Error(Cause::other_host,
                fmt::format("a job on several hosts needs a secret; {}", kAskForSecret));
  }
  return venue;
}

Venue venue_of(const UniqueId& id, const Member& member) {
  const std::optional<Invitation> invitation = read_unique_id(id);
  if (!invitation) {
    throw Error(Cause::bad_address, "the unique ID was not made by aclshmemx_get_uniqueid");
  }
  if (invitation->secret.empty() && invitation->host != host_identity()) {
    throw Error(Cause::other_host,
                fmt::format("PE {} runs on '{}', but its unique ID was made on a different host or "
                            "container, for loopback; set SHMEM_UID_SOCK_IFNAME there to an "
                            "interface that the other hosts reach",
                            member.pe, host_name()));
  }
  return {invitation->address, std::to_string(invitation->name), Secret(invitation->secret), -1,
          invitation};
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
    sent.set_only_across_hosts(term.only_across_hosts);
  }
  hello.mutable_contact()->set_process(::getpid());
  hello.mutable_contact()->set_mailbox(mailbox.name());
  hello.mutable_contact()->set_lifeline(lifeline.name());
  return hello;
}

// Without a secret no other host is ever called.
Endpoint find_hub(const Venue& venue, const Member& member) {
  if (member.pe == 0) {
    return resolve_on_this_host(venue.address);
  }
  Endpoint hub = resolve(venue.address);
  if (!venue.secret && !is_on_this_host(hub)) {
    throw Error(Cause::other_host,
                fmt::format("{} is not an address of this host, '{}', and a job on several hosts "
                            "needs a secret; {}",
                            venue.address.to_string(), host_name(), kAskForSecret));
  }
  return hub;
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
    const Endpoint endpoint = find_hub(venue, member);
    const rendezvous::Hello hello = introduce(member, venue, mailbox, lifeline);
    Protection protection{venue.secret, unless_patient(member.host_timeout)};
    if (venue.secret && member.tls) {
      protection.tls = start_tls(member.tls());
    }
    if (member.pe == 0) {
      raise_file_limit(member.pes);
      hub.emplace(
          listen_at(venue.secret ? for_other_hosts(endpoint) : endpoint, venue.bound_socket), hello,
          protection);
    }
    if (venue.invitation) {
      release_port(*venue.invitation);
    }
    link.emplace(endpoint, protection);
    welcome = link->join(hello, unless_patient(member.join_timeout));
    place = welcome.most_on_a_host() < member.pes ? welcome.place() : member.pe;
    if (welcome.most_on_a_host() < member.pes) {
      pass_on(*welcome.mutable_layout());
    }
    own_ip = welcome.layout().hub_ip().empty() ? link->own_ip() : welcome.layout().hub_ip();
    if (place >= neighbours() ||
        static_cast<std::uint32_t>(welcome.layout().host_of_size()) != member.pes) {
      throw Error(Cause::other_job, "PE 0 has answered with the members of another job");
    }
    for (const rendezvous::Layout::Host& host : welcome.layout().hosts()) {
      hosts.push_back({host.name(), host.identity(), host.first_pe()});
    }
  }

  // The PEs of this host, this one included.
  std::uint32_t neighbours() const { return welcome.layout().neighbours_size(); }
  const rendezvous::Contact& neighbour(std::uint32_t index) const {
    return welcome.layout().neighbours(static_cast<int>(index));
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

  Descriptor share(int file) {
    Descriptor own;
    if (place == 0 && !(own = Descriptor(::fcntl(file, F_DUPFD_CLOEXEC, 0)))) {
      throw_system_error("share the job's memory");
    }
    for (std::uint32_t first = 1; first < welcome.most_on_a_host(); first += kMostInFlight) {
      const std::uint32_t end = first + kMostInFlight;
      for (std::uint32_t index = first; place == 0 && index < std::min(end, neighbours());
           ++index) {
        deliver_to(neighbour(index), file);
      }
      exchange({});
      if (place >= first && place < end) {
        own = mailbox.collect(welcome.first_process());
      }
    }
    return own;
  }

  void deliver_to(const rendezvous::Contact& contact, int file) const {
    if (!deliver(file, contact.mailbox(), contact.process())) {
      throw Error(Cause::peer_gone,
                  fmt::format("{} (process {}) has gone, or is not this user's",
                              name_pe(contact.pe(), neighbours() < member.pes ? host_name() : ""),
                              contact.process()));
    }
  }

  // From each host's first PE to its others.
  void pass_on(google::protobuf::MessageLite& message) {
    Descriptor file;
    if (place == 0) {
      file = create_memory_file("shmsim-rendezvous", message.ByteSizeLong());
      if (!message.SerializeToFileDescriptor(file.get())) {
        throw_system_error("pass on PE 0's answer");
      }
    }
    file = share(file.get());
    if (place != 0) {
      std::string bytes(::lseek(file.get(), 0, SEEK_END), '\0');
      if (::pread(file.get(), bytes.data(), bytes.size(), 0) < 0 ||
          !message.ParseFromString(bytes)) {
        throw_system_error("read PE 0's answer");
      }
    }
  }

  const Member member;
  const pid_t process = ::getpid();
  Mailbox mailbox = {};
  Mailbox lifeline = {};
  std::optional<Hub> hub = {};
  std::optional<Link> link = {};
  rendezvous::Welcome welcome = {};
  std::uint32_t place = 0;  // Among the neighbours.
  std::vector<HostOfJob> hosts = {};
  std::string own_ip = {};
  std::optional<PeerWatch> watch = {};
};

Session::Session(const MeetingPoint& where, const Member& member) try : parts_(new Parts{member}) {
  parts_->meet(std::visit([&](const auto& point) { return venue_of(point, member); }, where));
  const bool first = parts_->place == 0;
  Descriptor roster =
      share((first ? PeerWatch::create_roster(parts_->neighbours()) : Descriptor()).get());
  Descriptor bell = share((first ? PeerWatch::create_bell() : Descriptor()).get());
  std::vector<PeerWatch::Peer> peers;
  for (const rendezvous::Contact& contact : parts_->welcome.layout().neighbours()) {
    peers.push_back({contact.process(), contact.lifeline()});
  }
  parts_->watch.emplace(parts_->place, std::move(peers), std::move(roster), std::move(bell));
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

const std::vector<HostOfJob>& Session::hosts() const { return parts_->hosts; }

std::uint32_t Session::host_of(std::uint32_t pe) const {
  return parts_->welcome.layout().host_of(static_cast<int>(pe));
}

std::string Session::own_ip() const { return parts_->own_ip; }

std::vector<std::string> Session::all_gather(std::string_view blob) {
  if (blob.size() > kMaxBlobBytes) {
    throw Error(Cause::out_of_resources,
                fmt::format("cannot gather {} bytes from a PE: the most is {}", blob.size(),
                            kMaxBlobBytes));
  }
  rendezvous::Gathered gathered = parts_->exchange(blob);
  if (gathered.passed_on()) {
    parts_->pass_on(gathered);
  }
  std::vector<std::string> blobs(gathered.blobs().begin(), gathered.blobs().end());
  blobs.resize(parts_->member.pes);
  return blobs;
}

void Session::barrier() { parts_->exchange({}); }

Descriptor Session::share(int file) { return parts_->share(file); }

void Session::watch_peers(std::function<void(std::uint32_t pe)> ended) {
  if (!parts_->watch || ::getpid() != parts_->process) {
    return;
  }
  if (ended) {
    ended = [this, ended](std::uint32_t place) { ended(parts_->neighbour(place).pe()); };
  }
  parts_->watch->notify(std::move(ended));
}

void Session::leave() {
  parts_->exchange({}, /*leaving=*/true);
  parts_->watch->mark_left();
  parts_->watch.reset();
  parts_->link.reset();
  parts_->hub.reset();
}

}  // namespace shmsim::bootstrap
