#include "runtime/job/hall.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "device/islands/channel.h"
#include "device/memory/fabric.h"
#include "runtime/job/backing.h"

namespace shmsim {
namespace {

constexpr std::uint64_t kMostRooms = 4096;
constexpr std::uint64_t kDirectoryBytes = kMostRooms * sizeof(std::uint64_t);

std::uint64_t room_bytes(std::uint32_t pes) {
  return round_up(MeetingHall::kSeatsAt + pes * kCacheLineBytes, 512);
}

}  // namespace

// Every room has a seat for each PE, so past 4096 PEs there are fewer, or addresses would run out.
std::uint32_t MeetingHall::rooms_per_pe(std::uint32_t pes) {
  constexpr std::uint64_t kMostSeats = kMostRooms * 4096 * 4096;
  return std::min(kMostRooms, kMostSeats / pes / pes);
}

std::uint64_t MeetingHall::bytes_per_pe(std::uint32_t pes) {
  return round_up(kDirectoryBytes + rooms_per_pe(pes) * room_bytes(pes), 64 * kKiB);
}

PeId MeetingHall::self() const { return window_.fabric->self(); }

IslandId MeetingHall::island_of(PeId pe) const { return window_.fabric->member(pe).island; }

std::optional<GmAddress> MeetingHall::room_for(const Members& members, std::uint32_t twin) const {
  const std::uint32_t pes = window_.fabric->members();
  const GmAddress directory = window_.range.start + members.start * window_.stride;
  const std::uint64_t name = std::uint64_t{twin} << 32 | members.stride << 16 | members.size;
  for (std::uint64_t room = 0; room < rooms_per_pe(pes); ++room) {
    if (claim(island_of(members.at(0)), directory + room * sizeof name, name) == name) {
      return directory + kDirectoryBytes + room * room_bytes(pes);
    }
  }
  return std::nullopt;
}

void MeetingHall::load(IslandId island, void* into, GmRange range) const {
  if (island == island_of(self())) {
    std::memcpy(into, &backing<std::byte>(window_, range.start), range.bytes);
    return;
  }
  Channel& channel = *window_.fabric->channel();
  channel.ask(island, request::Load{channel.offset_of(range.start), range.bytes}, {},
              [&](Bytes bytes) { std::memcpy(into, bytes.data(), bytes.size()); });
}

std::uint64_t MeetingHall::add(IslandId island, GmAddress word, std::uint64_t amount) const {
  if (island == island_of(self())) {
    Channel::settle();
    return std::atomic_ref(backing<std::uint64_t>(window_, word)) += amount;
  }
  Channel& channel = *window_.fabric->channel();
  return channel.ask<std::uint64_t>(island, request::AddToWord{channel.offset_of(word), amount});
}

std::uint64_t MeetingHall::claim(IslandId island, GmAddress word, std::uint64_t name) const {
  if (island == island_of(self())) {
    std::uint64_t found = 0;
    std::atomic_ref(backing<std::uint64_t>(window_, word)).compare_exchange_strong(found, name);
    return found == 0 ? name : found;
  }
  Channel& channel = *window_.fabric->channel();
  return channel.ask<std::uint64_t>(island, request::ClaimWord{channel.offset_of(word), name});
}

}  // namespace shmsim
