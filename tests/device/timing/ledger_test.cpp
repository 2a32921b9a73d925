#include "device/timing/ledger.h"

#include <gtest/gtest.h>

#include <memory>
#include <random>

namespace shmsim {
namespace {

using namespace std::chrono_literals;

class LedgerTest : public testing::Test {
 protected:
  static constexpr double kBucketNs = 262.144;

  // In nanoseconds.
  double book(Duration start, Duration service, Duration alone) {
    return static_cast<double>(
               ledger_.book(Time(start), service, alone).time_since_epoch().count()) /
           1000;
  }
  double book(Duration start, Duration service) { return book(start, service, service); }

 private:
  Ledger<64> ledger_{};
};

TEST_F(LedgerTest, ALoneRequestTakesItsOwnTime) {
  EXPECT_EQ(book(100ns, 10ns, 30ns), 130);
  EXPECT_EQ(book(5us, 3us), 8000);
  EXPECT_EQ(book(1s, 10ms, 40ms), 1.04e9);
}

TEST_F(LedgerTest, ThoseWhoRanAheadDoNotDelayOneForWhomThereIsRoom) {
  for (Duration start = 100ns; start < 250ns; start += 10ns) {
    book(start, 8ns);
  }
  EXPECT_EQ(book(0ns, 8ns), 8);
}

TEST_F(LedgerTest, ABacklogMayBeLongerThanTheRing) {
  for (int request = 1; request <= 1000; ++request) {
    ASSERT_NEAR(book(0us, 1us), 1000.0 * request, 1);
  }
}

TEST_F(LedgerTest, ALateArrivalUsesTheGapBeforeAnEarlierOne) {
  book(8us, 4us);
  EXPECT_EQ(book(1us, 2us), 3000);
  EXPECT_NEAR(book(7us, 2us), 13000, kBucketNs);
}

TEST_F(LedgerTest, SlowUsersRunSideBySideUntilTheyFillIt) {
  for (int user = 0; user < 4; ++user) {
    EXPECT_NEAR(book(0us, 2us, 8us), 8000, kBucketNs);
  }
  EXPECT_GT(book(0us, 2us, 8us), 10000);
}

TEST_F(LedgerTest, ClientsThatKeepItBusyGetExactlyItsRate) {
  std::mt19937 random(1);
  std::array<Duration, 24> clients{};
  Duration total{};
  for (int request = 0; request < 20000; ++request) {
    Duration& client = *std::ranges::min_element(clients);
    const Duration service(random() % 200'000 + 1);
    client = Duration(std::llround(1000 * book(client, service, 3 * service)));
    total += service;
  }
  EXPECT_NEAR(1.0 * std::ranges::max(clients) / total, 1, 0.01);
}

}  // namespace
}  // namespace shmsim
