// The teams that this PE is in.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/aclshmem/instance/published_state.h"
#include "runtime/job/meeting.h"
#include "runtime/job/members.h"

namespace shmsim::shmem {

struct Team {
  Members members;
  std::uint32_t rank;
  // The lowest number that no other live team of these members had when this one was made. Members
  // make and destroy their common teams in one order, so they agree on it, though not on handles.
  std::uint32_t twin;
  Meeting meeting;
};

class Teams {
 public:
  Teams(const MeetingHall& hall, PublishedState& published) : hall_(hall), published_(published) {}

  // Gives ACLSHMEM_TEAM_INVALID if this PE is no member. Throws std::runtime_error at a limit.
  aclshmem_team_t add(Host& host, const Members& members);
  void remove(Host& host, aclshmem_team_t handle);

  // Null for ACLSHMEM_TEAM_INVALID. Any other handle without a team is also reported.
  std::shared_ptr<Team> find(aclshmem_team_t handle, const HostCall& call) const;

  // Each gives -1 where there is no answer.
  int rank(aclshmem_team_t handle, const HostCall& call) const;
  int size(aclshmem_team_t handle, const HostCall& call) const;
  int translate(aclshmem_team_t from, int pe, aclshmem_team_t to, const HostCall& call) const;

 private:
  struct Slot {
    std::shared_ptr<Team> team;  // A barrier in progress keeps its team alive.
    Site destroyed;
  };

  std::uint32_t free_twin(const Members& members) const;

  const MeetingHall& hall_;
  PublishedState& published_;
  std::vector<Slot> slots_;  // By handle.
};

}  // namespace shmsim::shmem
