#include "runtime/job/job.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "bootstrap/build_id.h"
#include "bootstrap/memory_file.h"
#include "device/base/random_word.h"
#include "device/job/ending.h"
#include "device/job/step.h"
#include "device/memory/allocation.h"
#include "device/os/address_plan.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "device/timing/chip_builder.h"

namespace shmsim {
namespace {

constexpr std::uint32_t kHostsTwin = ~0U;  // No library has this many meetings of all PEs.

// What each PE tells the others, before the addresses that it has taken.
struct Introduction {
  int process;
  PeId number;
};

// PE 0's comes after this.
struct Founding {
  std::uint64_t control_bytes;
  std::uint64_t identity;
};

template <typename Value>
std::string as_blob(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Value>
Value take_from(std::string& blob) {
  Value value{};
  blob.erase(0, blob.copy(reinterpret_cast<char*>(&value), sizeof value));
  return value;
}

std::uint64_t control_bytes(std::uint32_t pes) {
  return round_up(Membership::Layout::of(pes).observers.back(), kGiB);
}

std::uint64_t hall_bytes(std::uint32_t pes) {
  return round_up(pes * MeetingHall::bytes_per_pe(pes), kGiB);
}

GmRange own_part(const MeetingHall& hall) {
  const Window& window = hall.window();
  return {window.range.start + raw(hall.self()) * window.stride, window.stride};
}

std::string describe_options() {
  const Settings& given = settings();
  return fmt::format("check={} seed={} trace={} simulated-clock={} pes-per-server={}", given.check,
                     given.seed ? std::to_string(*given.seed) : "none", !given.trace.empty(),
                     given.simulated_clock, given.pes_per_server);
}

bootstrap::Member with_common_terms(bootstrap::Member member) {
  const Settings& given = settings();
  member.host_timeout = std::chrono::ceil<std::chrono::milliseconds>(given.host_timeout);
  member.terms.insert(member.terms.begin(), {"the build of shmsim", bootstrap::build_id()});
  member.terms.push_back({"the chip", chip_fingerprint()});
  member.terms.push_back({"where the addresses for heaps end",
                          fmt::format("{:#x}", raw(AddressPlan::of_this_host().jobs.end()))});
  member.terms.push_back({"shmsim's options", describe_options()});
  member.terms.push_back(
      {"shmsim's other options",
       fmt::format("drain-late={} skip-cube={} patient={} suppressions={}", given.drain_late,
                   given.skip_cube, given.patient, !given.suppressions.empty()),
       /*only_across_hosts=*/true});
  return member;
}

template <typename Step>
auto with_peers(const HostCall& call, Step step) try {
  const BlockedOutside blocked(call, BlockedOutside::Kind::bounded);
  const LibraryThreads threads;
  return step();
} catch (const bootstrap::Error& error) {
  // The program may now exit, and be reaped before the PE whose end is the cause.
  if (error.cause() == bootstrap::Cause::peer_gone) {
    tell_launcher(LauncherNews::lost_peer);
  }
  throw;
}

}  // namespace

Job::Job(const HostCall& call, Device& device, const Plan& plan, SetUp set_up) {
  // What can never fit need not wait for the other PEs.
  addresses_.emplace(hall_bytes(plan.member.pes) + plan.window_bytes,
                     std::span<const std::string>());
  addresses_.reset();
  // PE 0 says how large the file is. While PEs take turns, it could not ask during the rendezvous.
  const std::uint64_t control =
      plan.member.pe == 0 ? on_machine(call, [&](Host&) { return control_bytes(plan.member.pes); })
                          : 0;
  Membership::Roll roll = with_peers(call, [&] { return meet(plan, control); });
  const std::string trouble = on_machine(call, [&](Host& host) -> std::string {
    try {
      open(host, device, std::move(roll));
      tear_down_ = set_up(host, *this);
      return {};
    } catch (const std::runtime_error& error) {
      return fmt::format("on PE {}, {}", raw(*this_pe()), error.what());
    }
  });
  try {
    for (const std::string& text :
         with_peers(call, [&] { return session_->all_gather(trouble); })) {
      if (!text.empty()) {
        throw JobError(text);
      }
    }
  } catch (const std::runtime_error&) {
    on_machine(call, [&](Host& host) { close(host); });
    throw;
  }
  session_->watch_peers([this](std::uint32_t pe) { note_end_of(*membership_, PeId{pe}); });
  if (gateway_) {
    gateway_->watch([this] { note_word_of_gateway(*membership_); });
  }
}

Membership::Roll Job::meet(const Plan& plan, std::uint64_t control) {
  const std::uint32_t pes = plan.member.pes;
  const PeId self{plan.member.pe};
  session_.emplace(plan.where, with_common_terms(plan.member));
  const std::string own_taken = JobAddresses::describe_taken();
  count_as(self, pes, /*takes_over=*/own_taken.empty());
  std::vector<std::string> taken =
      session_->all_gather((self == PeId{0} ? as_blob(Founding{control, random_word()}) : "") +
                           as_blob(Introduction{::getpid(), *this_pe()}) + own_taken);
  const auto founding = take_from<Founding>(taken.front());
  control_bytes_ = founding.control_bytes;

  Membership::Roll roll{self, {}, {}, founding.identity, nullptr};
  for (const bootstrap::HostOfJob& host : session_->hosts()) {
    roll.hosts.push_back({host.name, PeId{host.first_pe}});
  }
  for (std::uint32_t pe = 0; pe < pes; ++pe) {
    const auto peer = take_from<Introduction>(taken[pe]);
    const std::uint32_t host = session_->host_of(pe);
    roll.members.push_back(
        {{session_->hosts()[host].identity, peer.process}, peer.number, IslandId{host}});
  }

  const GmRange addresses = addresses_.emplace(hall_bytes(pes) + plan.window_bytes, taken).range();
  const std::uint64_t outboxes = control_bytes_ + addresses.bytes;
  const bool spans_hosts = roll.hosts.size() > 1;
  bootstrap::Descriptor made;
  if (roll.hosts[raw(roll.members[raw(self)].island)].first_pe == self) {
    made = bootstrap::create_memory_file("shmsim",
                                         outboxes + (spans_hosts ? pes * Outbox::kBytes : 0));
  }
  file_ = session_->share(made.get());
  if (spans_hosts) {
    gateway_.emplace(*session_, roll,
                     GatewayLink::File{file_.get(), {addresses.start, control_bytes_}, outboxes});
  }
  return roll;
}

void Job::open(Host& host, Device& device, Membership::Roll roll) {
  const std::uint32_t pes = membership_.emplace(device, std::move(roll), file_.get()).members();
  Window window{};
  window.range.start = addresses_->range().start;
  window.stride = MeetingHall::bytes_per_pe(pes);
  window.spans_servers = true;
  // Turns last as long as on one host only if every write wakes the same PEs as there.
  window.on_every_island = gateway_ && !settings().takes_turns();
  hall_.emplace(membership_->map(window, file_.get(), file_offset(window.range.start)));
  announce_allocation(host.agent,
                      {own_part(*hall_), window.stride, AllocationKind::library, host.call});
  const Members all{0, 1, pes};
  hosts_meeting_.emplace(*hall_, hall_->room_for(all, kHostsTwin).value(), all);
}

void Job::close(Host& host) {
  if (tear_down_) {
    tear_down_(host);
  }
  if (hall_) {
    announce_free(host.agent, own_part(*hall_).start, host.call);
  }
  membership_.reset();
}

void Job::depart(const HostCall& call) {
  session_->watch_peers({});
  if (gateway_) {
    gateway_->watch({});
  }
  on_machine(call, [&](Host& host) { close(host); });
}

void Job::leave(const HostCall& call) {
  depart(call);
  with_peers(call, [&] { session_->leave(); });
}

std::uint64_t Job::file_offset(GmAddress address) const {
  return control_bytes_ + (address - addresses_->range().start);
}

const Window& Job::map_at(std::uint64_t offset, Window window) {
  window.range.start = addresses_->range().start + hall_bytes(fabric().members()) + offset;
  return membership_->map(window, file_.get(), file_offset(window.range.start));
}

const Window& Job::map(std::uint64_t offset, std::uint64_t stride, bool in_host_memory) {
  return map_at(offset, {{}, nullptr, stride, nullptr, nullptr, in_host_memory});
}

const Window& Job::map_for_messages(std::uint64_t offset, std::uint64_t stride) {
  return map_at(offset, {{}, nullptr, stride, nullptr, nullptr, false, true});
}

// Pages that nobody has touched are holes in the file.
std::optional<GmAddress> Job::next_written(GmAddress address) const {
  const auto offset = static_cast<off_t>(file_offset(address));
  const off_t data = ::lseek(file_.get(), offset, SEEK_DATA);
  return data < 0 ? std::nullopt : std::optional(address + (data - offset));
}

std::optional<Disagreement> Job::meet_hosts(Host& host, const Errand& errand) {
  note_host_ready();
  return hosts_meeting_->attend({host.agent, host.call, nullptr, &membership_->board()}, errand);
}

}  // namespace shmsim
