// First-fit allocation of address ranges. It keeps nothing in the ranges themselves.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "device/base/units.h"

namespace shmsim::acl {

class Arena {
 public:
  explicit Arena(GmRange range) { give_back(range); }

  // The lowest free range at or after `from`, or else the lowest of all.
  std::optional<GmAddress> take(std::uint64_t bytes, GmAddress from = {});
  void give_back(GmRange range);
  std::uint64_t free_bytes() const { return free_bytes_; }

 private:
  std::map<GmAddress, GmAddress> gaps_;  // From start to end. No two touch.
  std::uint64_t free_bytes_ = 0;
};

}  // namespace shmsim::acl
