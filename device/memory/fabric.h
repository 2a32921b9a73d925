// The PEs that share some windows, as memory needs to know them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "device/base/operation.h"
#include "device/islands/requests.h"

namespace shmsim {

struct Bank;
class Channel;

class Fabric {
 public:
  static constexpr std::uint32_t kMaxMembers = 16384;

  struct ProcessName {
    std::uint64_t host;
    int number;  // The system's.

    auto operator<=>(const ProcessName&) const = default;
  };

  struct Member {
    ProcessName process;
    PeId number;  // As this_pe() there: what reports call it, and where it is in its server.
    IslandId island{};
    Home home{};
    Bank* bank = nullptr;
  };

  PeId self() const { return self_; }
  std::uint32_t members() const { return static_cast<std::uint32_t>(members_.size()); }
  const Member& member(PeId pe) const { return members_[raw(pe)]; }
  std::uint64_t identity() const { return identity_; }  // The same on every PE, and random.

  // Null for a job on one host.
  const std::shared_ptr<Channel>& channel() const { return channel_; }
  bool is_remote(PeId pe) const { return member(pe).island != member(self_).island; }

  // A write has reached memory that this member watches.
  virtual void tell_of_write(PeId watcher, Time time) = 0;

 protected:
  Fabric(PeId self, std::vector<Member> members, std::uint64_t identity,
         std::shared_ptr<Channel> channel)
      : self_(self),
        members_(std::move(members)),
        identity_(identity),
        channel_(std::move(channel)) {}
  ~Fabric() = default;

  PeId self_;
  std::vector<Member> members_;
  std::uint64_t identity_;
  std::shared_ptr<Channel> channel_;
};

}  // namespace shmsim
