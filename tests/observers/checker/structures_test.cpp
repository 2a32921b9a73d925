// The compact clocks and the shadow, against plain arrays.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "device/os/shared_lock.h"
#include "observers/checker/history/ledger.h"

namespace shmsim::checker {
namespace {

class Structures : public testing::Test {
 protected:
  Structures() { SharedLock::hold_as_this_thread(); }
  std::uint32_t below(std::uint32_t bound) { return random_() % bound; }

  std::mt19937 random_{7};
  std::vector<std::byte> memory_ = std::vector<std::byte>(16 * kMiB);
};

// Agents of three processes tick, and learn from each other directly or through the ledger. Beside
// the ledger's header there are 8 bytes for each step, so any leak of published clocks runs out.
TEST_F(Structures, ClocksKnowWhatPlainVectorsKnow) {
  constexpr std::size_t kProcesses = 3;
  constexpr std::size_t kAgents = 18;
  constexpr std::size_t kLanes = kAgents * kLanesPerCore;
  std::array<ProcessDirectory, kProcesses> directories;
  std::array<std::unique_ptr<Ledger>, kProcesses> ledgers;
  for (std::size_t process = 0; process < kProcesses; ++process) {
    ledgers[process] =
        std::make_unique<Ledger>(std::span(memory_).first(1920 * kKiB), directories[process]);
  }
  const auto ledger_of = [&](std::size_t agent) -> Ledger& { return *ledgers[agent % kProcesses]; };
  const auto lane_of = [](std::size_t plain) {
    return static_cast<Lane>(plain / kLanesPerCore / kProcesses * kLanesPerCore +
                             plain % kLanesPerCore);
  };
  std::array<Clock, kAgents> clocks;
  std::array<std::array<Tick, kLanes>, kAgents> plain{};
  for (std::size_t agent = 0; agent < kAgents; ++agent) {
    clocks[agent].move_to(lane_of(agent * kLanesPerCore));
  }

  for (int step = 0; step < 100'000; ++step) {
    const std::size_t from = below(kAgents);
    const std::size_t to = below(kAgents);
    const std::size_t own = from * kLanesPerCore + below(kLanesPerCore);
    clocks[from].set_own(lane_of(own), ++plain[from][own]);
    if (&ledger_of(from) == &ledger_of(to)) {
      clocks[to].join(Clock(clocks[from]));
    } else {
      const Ref release = ledger_of(from).publish(clocks[from]);
      ledger_of(to).acquire(clocks[to], release);
      ledger_of(to).arena().drop(release);
    }
    std::ranges::transform(plain[to], plain[from], plain[to].begin(), std::ranges::max);

    const std::size_t asker = below(kAgents);
    const std::size_t lane = below(kLanes);
    Epoch epoch = ledger_of(asker).inward(
        ledger_of(lane / kLanesPerCore).outward({{}, lane_of(lane), plain[asker][lane]}));
    ASSERT_TRUE(clocks[asker].knows(epoch)) << step;
    ++epoch.tick;
    ASSERT_FALSE(clocks[asker].knows(epoch)) << step;
  }
}

TEST_F(Structures, ShadowKeepsTheLastWriteOfEachByte) {
  constexpr std::uint64_t kStart = 5 * kGiB - 100 * kKiB;
  constexpr std::uint32_t kBytes = 200 * kKiB;
  ProcessDirectory directory;
  Ledger ledger(memory_, directory);
  std::vector<Tick> plain(kBytes);

  for (Tick tick = 1; tick <= 40'000; ++tick) {
    const std::uint32_t bytes = 1 + below(tick % 5000 == 0 ? kBytes : 40);
    const std::uint32_t first = below(tick % 2 == 0 ? kBytes - bytes + 1 : 4096);
    Record write;
    write.done.tick = tick;
    ledger.shadow().visit({kStart + first, kStart + first + bytes}, [&](Piece& piece) {
      piece.cut([](const Record&) { return true; });
      piece.add(write);
    });
    std::fill_n(plain.begin() + first, bytes, tick);
  }

  std::vector<Tick> found(kBytes);
  ledger.shadow().clear({kStart, kStart + kBytes}, [&](const Record& record) {
    for (std::uint64_t at = record.span.begin; at < record.span.end; ++at) {
      found.at(at - kStart) += record.done.tick;
    }
  });
  EXPECT_EQ(found, plain);
  ledger.shadow().visit({kStart, kStart + kBytes},
                        [](Piece& piece) { EXPECT_TRUE(piece.records().empty()); });
}

TEST_F(Structures, ShadowDividesCrowdedCellsAndUnitesThemAgain) {
  constexpr Span kChunk{64 * kKiB, 128 * kKiB};
  ProcessDirectory directory;
  Ledger ledger(memory_, directory);
  Record write;
  const auto overwrite = [&](Span span) {
    ++write.done.tick;
    ledger.shadow().visit(span, [&](Piece& piece) {
      piece.cut([](const Record&) { return true; });
      piece.add(write);
    });
  };
  const auto list_lengths = [&] {
    std::vector<std::size_t> lengths;
    ledger.shadow().visit(kChunk, [&](Piece& piece) { lengths.push_back(piece.records().size()); });
    return lengths;
  };

  for (std::uint64_t word = kChunk.begin; word < kChunk.end; word += 16) {
    overwrite({word, word + 4});
  }
  EXPECT_EQ(list_lengths(), std::vector<std::size_t>(256, 16));
  overwrite(kChunk);
  EXPECT_EQ(list_lengths(), std::vector<std::size_t>{1});
}

}  // namespace
}  // namespace shmsim::checker
