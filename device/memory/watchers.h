// Who must be told of a write to some bytes. It lies in shared memory, and starts as zeros.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "device/base/units.h"

namespace shmsim {

// It has every PE that was added. PE p is bit p modulo kBits, so it may also have others between
// the lowest and the highest, if those two are that far apart. So it is exact for one PE, and for
// a host's PEs if their numbers follow each other, however large the job is.
class Watchers {
 public:
  static constexpr std::uint32_t kBits = 512;

  void add(PeId pe) {
    first_ = end_ == 0 ? raw(pe) : std::min<std::uint32_t>(first_, raw(pe));
    end_ = std::max<std::uint32_t>(end_, raw(pe) + 1);
    bits_[raw(pe) % kBits / 64] |= std::uint64_t{1} << (raw(pe) % 64);
  }

  template <typename Tell>
  void for_each(Tell tell) const {
    for (std::uint32_t word = first_ / 64; word * 64 < end_; ++word) {
      for (std::uint64_t bits = bits_[word % bits_.size()]; bits != 0; bits &= bits - 1) {
        if (const std::uint32_t pe = word * 64 + std::countr_zero(bits);
            pe >= first_ && pe < end_) {
          tell(static_cast<PeId>(pe));
        }
      }
    }
  }

 private:
  std::uint32_t first_;
  std::uint32_t end_;
  std::array<std::uint64_t, kBits / 64> bits_;
};

}  // namespace shmsim
