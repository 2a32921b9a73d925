// The window that holds the words of all meetings. Members find their room without talking to each
// other, by a directory in the part of their first PE. Rooms are never given back, and a later team
// of the same members goes on counting where the earlier one stopped.
#pragma once

#include <cstdint>
#include <optional>

#include "device/islands/requests.h"
#include "device/memory/window.h"
#include "runtime/job/members.h"

namespace shmsim {

class MeetingHall {
 public:
  // A room has these in separate blocks, so that an arrival wakes nobody. Its release comes first.
  static constexpr std::uint64_t kArrivalsAt = 512;
  static constexpr std::uint64_t kArrivalsHereAt = 768;  // Of one island, in its own copy.
  static constexpr std::uint64_t kSeatsAt = 1024;

  static std::uint32_t rooms_per_pe(std::uint32_t pes);
  static std::uint64_t bytes_per_pe(std::uint32_t pes);

  explicit MeetingHall(const Window& window) : window_(window) {}

  const Window& window() const { return window_; }
  PeId self() const;
  IslandId island_of(PeId pe) const;

  // `twin` tells apart meetings of the same members. Empty if the first member has no room left.
  std::optional<GmAddress> room_for(const Members& members, std::uint32_t twin) const;

  // ---- Bookkeeping in one island's copy, which takes no simulated time and orders nothing ----
  void load(IslandId island, void* into, GmRange range) const;
  std::uint64_t add(IslandId island, GmAddress word, std::uint64_t amount) const;  // The sum.

 private:
  std::uint64_t claim(IslandId island, GmAddress word, std::uint64_t name) const;

  const Window& window_;
};

}  // namespace shmsim
