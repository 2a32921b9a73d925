// The PEs that share some windows, as memory needs to know them.
#pragma once

#include <cstdint>
#include <vector>

#include "device/base/operation.h"

namespace shmsim {

struct Bank;

class Fabric {
 public:
  static constexpr std::uint32_t kMaxMembers = 4096;

  struct Member {
    int process;  // The system's number.
    PeId number;  // As this_pe() there: what reports call it, and where it is in its server.
    Home home{};
    Bank* bank = nullptr;
  };

  PeId self() const { return self_; }
  std::uint32_t members() const { return static_cast<std::uint32_t>(members_.size()); }
  const Member& member(PeId pe) const { return members_[raw(pe)]; }

  // A write has reached memory that this member watches.
  virtual void tell_of_write(PeId watcher, Time time) = 0;

 protected:
  Fabric(PeId self, std::vector<Member> members) : self_(self), members_(std::move(members)) {}
  ~Fabric() = default;

  PeId self_;
  std::vector<Member> members_;
};

}  // namespace shmsim
