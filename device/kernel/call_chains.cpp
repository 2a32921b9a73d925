// Gives each path of calls through a kernel one record. Only paths that run get one, so helpers
// that are called from many places cost no code.
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "shmsim/abi.h"

namespace {

using shmsim::abi::CallChain;
using shmsim::abi::SourceSite;

// Every call that is not inlined looks here, so the table is open and at most half full. One thread
// runs all device code, so it has no lock.
class CallChains {
 public:
  const CallChain* extend(const CallChain& asked) {
    const CallChain* known = entry_for(asked).chain;
    return known != nullptr ? known : add(asked);
  }

 private:
  struct Entry {
    CallChain asked;
    const CallChain* chain;
  };

  // Or the free one where it belongs.
  Entry& entry_for(const CallChain& asked) {
    constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
    const std::uint64_t key = reinterpret_cast<std::uintptr_t>(asked.call) +
                              1021 * reinterpret_cast<std::uintptr_t>(asked.outer);
    for (std::uint64_t index = key * kGoldenRatio >> 32;; ++index) {
      Entry& entry = entries_[index & mask_];
      if ((entry.asked.call == asked.call && entry.asked.outer == asked.outer) ||
          entry.chain == nullptr) {
        return entry;
      }
    }
  }

  __attribute__((noinline)) const CallChain* add(CallChain asked) {
    if (2 * ++used_ > entries_.size()) {
      mask_ = 2 * mask_ + 1;
      for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(mask_ + 1))) {
        if (entry.chain != nullptr) {
          entry_for(entry.asked) = entry;
        }
      }
    }
    // Recursion would make paths without end.
    const CallChain* chain = asked.outer;
    while (chain != nullptr && chain->call != asked.call) {
      chain = chain->outer;
    }
    return (entry_for(asked) = {asked, chain != nullptr ? chain : &chains_.emplace_back(asked)})
        .chain;
  }

  std::uint64_t mask_ = 255;
  std::vector<Entry> entries_ = std::vector<Entry>(mask_ + 1);
  std::size_t used_ = 0;
  std::deque<CallChain> chains_;
};

}  // namespace

const CallChain* shmsim_extend_chain(const SourceSite* call, const CallChain* outer) {
  static CallChains& chains = *new CallChains;  // Exit handlers still run kernels.
  return chains.extend({call, outer});
}
