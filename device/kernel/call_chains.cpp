// Gives each path of calls through a kernel one record. Only paths that run get one, so helpers
// that are called from many places cost no code.
#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "shmsim/abi.h"

namespace {

using shmsim::abi::CallChain;
using shmsim::abi::SourceSite;

struct RecentChain {
  CallChain asked;
  const CallChain* found;
};

// One thread runs all device code, so neither table has a lock.
constexpr unsigned kRecentChainBits = 12;
std::array<RecentChain, 1U << kRecentChainBits> recent_chains;

__attribute__((noinline)) const CallChain* intern_chain(const CallChain& asked) {
  // Recursion would make paths without end.
  for (const CallChain* link = asked.outer; link != nullptr; link = link->outer) {
    if (link->call == asked.call) {
      return link;
    }
  }
  // Never destroyed: exit handlers still run kernels.
  static auto& chains = *new std::map<std::pair<const SourceSite*, const CallChain*>, CallChain>;
  return &chains.try_emplace({asked.call, asked.outer}, asked).first->second;
}

}  // namespace

const CallChain* shmsim_extend_chain(const SourceSite* call, const CallChain* outer) {
  constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
  const std::uint64_t key =
      reinterpret_cast<std::uintptr_t>(call) + 1021 * reinterpret_cast<std::uintptr_t>(outer);
  RecentChain& recent = recent_chains[key * kGoldenRatio >> (64 - kRecentChainBits)];
  if (recent.asked.call != call || recent.asked.outer != outer) [[unlikely]] {
    recent = {{call, outer}, intern_chain({call, outer})};
  }
  return recent.found;
}
