#include "runtime/aclshmem/instance/teams.h"
#include "device/memory/fabric.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <stdexcept>

#include "device/findings/finding.h"
#include "device/os/process.h"

namespace shmsim::shmem {

std::uint32_t Teams::free_twin(const Members& members) const {
  std::bitset<ACLSHMEM_MAX_TEAMS + 1> taken;
  for (const Slot& slot : slots_) {
    if (slot.team && slot.team->members == members) {
      taken.set(slot.team->twin);
    }
  }
  std::uint32_t twin = 0;
  while (taken[twin]) {
    ++twin;
  }
  return twin;
}

aclshmem_team_t Teams::add(Host& host, const Members& members) {
  const auto rank = members.rank_of(hall_.self());
  if (!rank) {
    return ACLSHMEM_TEAM_INVALID;
  }
  const auto vacant = std::ranges::find_if(slots_, [](const Slot& slot) { return !slot.team; });
  const auto handle = static_cast<aclshmem_team_t>(vacant - slots_.begin());
  if (handle == ACLSHMEM_MAX_TEAMS) {
    throw std::runtime_error(fmt::format("a PE can be in at most {} teams", ACLSHMEM_MAX_TEAMS));
  }
  const std::uint32_t twin = free_twin(members);
  const auto room = hall_.room_for(members, twin);
  if (!room) {
    throw std::runtime_error(
        fmt::format("PE {} has been the first member of {} different teams", members.start,
                    MeetingHall::rooms_per_pe(hall_.window().fabric->members())));
  }
  published_.add_team(host, handle, members);
  Slot& slot = vacant == slots_.end() ? slots_.emplace_back() : *vacant;
  slot.team = std::make_shared<Team>(Team{members, *rank, twin, Meeting(hall_, *room, members)});
  return handle;
}

void Teams::remove(Host& host, aclshmem_team_t handle) {
  published_.remove_team(host, handle);
  slots_[handle] = {nullptr, host.call.site};
}

std::shared_ptr<Team> Teams::find(aclshmem_team_t handle, const HostCall& call) const {
  const Slot* slot = static_cast<std::size_t>(handle) < slots_.size() ? &slots_[handle] : nullptr;
  if (slot && slot->team) {
    return slot->team;
  }
  if (handle != ACLSHMEM_TEAM_INVALID &&
      !count_repeat(FindingKind::api_misuse, Gravity::fault, call.site)) {
    report(FindingKind::api_misuse, Gravity::fault, call.site,
           fmt::format("PE {} calls {} with team {}, which {}", raw(*this_pe()), call.name, handle,
                       slot ? "it has destroyed" : "no split has given it"),
           {slot ? Note{slot->destroyed.locate(), "the team was destroyed here"}
                 : Note{{}, "a handle means something only on the PE that got it"}});
  }
  return nullptr;
}

int Teams::rank(aclshmem_team_t handle, const HostCall& call) const {
  const auto team = find(handle, call);
  return team ? static_cast<int>(team->rank) : -1;
}

int Teams::size(aclshmem_team_t handle, const HostCall& call) const {
  const auto team = find(handle, call);
  return team ? static_cast<int>(team->members.size) : -1;
}

int Teams::translate(aclshmem_team_t from, int pe, aclshmem_team_t to, const HostCall& call) const {
  const auto source = find(from, call);
  const auto target = find(to, call);
  if (!source || !target || static_cast<std::uint32_t>(pe) >= source->members.size) {
    return -1;
  }
  const auto rank = target->members.rank_of(source->members.at(pe));
  return rank ? static_cast<int>(*rank) : -1;
}

}  // namespace shmsim::shmem
