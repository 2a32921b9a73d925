// Fetches the bytes of the next short block into the host's caches while this one is priced, ended
// and replaced, which leaves the way to memory idle. It guesses that each access moves on as far as
// it last did. A wrong guess costs only time.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <span>
#include <utility>

#include "device/ascendc/simt/sweep_plan.h"
#include "device/base/prefetch.h"

namespace shmsim::simt {

class NextBlock {
 public:
  void guess_from(std::span<const PlannedAccess> accesses) {
    first_parts_.clear();
    for (const PlannedAccess& access : accesses) {
      const GmRange& bounds = access.bounds;
      const std::uint64_t step =
          bounds.start - std::exchange(last_starts_[access.number], bounds.start);
      if (access.is_in_gm() && step != 0 && bounds.bytes <= kMostBytes) {
        first_parts_.push_back(
            {bounds.start + step, round_up(ceil_div(bounds.bytes, kParts), kHostLineBytes)});
      }
    }
    parts_done_ = 0;
  }

  // The host stalls if it is asked for all at once.
  void fetch_part() {
    if (parts_done_ == kParts) {
      return;
    }
    for (const GmRange& first_part : first_parts_) {
      const GmAddress start = first_part.start + parts_done_ * first_part.bytes;
      prefetch_lines(to_pointer(start), first_part.bytes);
    }
    ++parts_done_;
  }

 private:
  static constexpr std::uint64_t kParts = 4;
  static constexpr std::uint64_t kMostBytes = 16 * kKiB;  // The host sees longer streams itself.

  std::array<GmAddress, abi::kMostSweptAccesses> last_starts_{};
  boost::container::static_vector<GmRange, abi::kMostSweptAccesses> first_parts_;
  std::uint64_t parts_done_ = kParts;
};

}  // namespace shmsim::simt
