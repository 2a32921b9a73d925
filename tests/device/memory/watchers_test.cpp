#include "device/memory/watchers.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "device/memory/fabric.h"

namespace shmsim::test {
namespace {

using Pes = std::multiset<std::uint32_t>;

Pes told_of(const Pes& added) {
  Watchers watchers{};
  for (const std::uint32_t pe : added) {
    watchers.add(static_cast<PeId>(pe));
  }
  Pes told;
  watchers.for_each([&](PeId pe) { told.insert(raw(pe)); });
  return told;
}

Pes some_of(std::uint32_t span, std::mt19937& random) {
  const std::uint32_t first = random() % (Fabric::kMaxMembers - span + 1);
  std::set<std::uint32_t> pes;
  for (int left = static_cast<int>(random() % 40); left > 0; --left) {
    pes.insert(first + random() % span);
  }
  return {pes.begin(), pes.end()};
}

TEST(Watchers, NeighboursInTheLargestJobAreToldAndNobodyElse) {
  std::mt19937 random(1);
  for (int turn = 0; turn < 500; ++turn) {
    const Pes added = some_of(Watchers::kBits, random);
    ASSERT_EQ(told_of(added), added);
  }
}

TEST(Watchers, PesFarApartAreAllTold) {
  std::mt19937 random(2);
  for (int turn = 0; turn < 500; ++turn) {
    const Pes added = some_of(Fabric::kMaxMembers, random);
    ASSERT_TRUE(std::ranges::includes(told_of(added), added));
  }
}

}  // namespace
}  // namespace shmsim::test
