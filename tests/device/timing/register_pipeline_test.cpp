#include "device/timing/register_pipeline.h"

#include <gtest/gtest.h>

#include "device/timing/chip_builder.h"

namespace shmsim {
namespace {

class Registers : public testing::Test {
 protected:
  template <typename Turn>
  double cycles_per(Turn turn) {
    constexpr int kTurns = 10000;
    pipeline_.start();
    for (int count = 0; count < kTurns; ++count) {
      turn();
    }
    return 1.0 * pipeline_.elapsed() / chip_->cycle / kTurns;
  }

  std::shared_ptr<const Chip> chip_ = build_chip(read_profile("950PR_9589"));
  RegisterPipeline pipeline_{*chip_};
  int a_ = 0;
  int b_ = 0;
};

TEST_F(Registers, TwoIssueInACycleUnlessOneNeedsTheOther) {
  EXPECT_NEAR(cycles_per([&] { pipeline_.compute(WorkKind::vector_simple, {&a_}, {&b_}); }), 0.5,
              0.01);
  EXPECT_NEAR(cycles_per([&] { pipeline_.compute(WorkKind::vector_simple, {&a_}, {&a_}); }), 4,
              0.01);
}

TEST_F(Registers, TheWindowHidesShortChainsButNotLongOnes) {
  const auto per_instruction = [&](int length) {
    return cycles_per([&] {
             pipeline_.load(1, {&a_}, {});
             for (int link = 0; link < length; ++link) {
               pipeline_.compute(WorkKind::vector_simple, {&a_}, {&a_});
             }
             pipeline_.store(1, {&a_});
           }) /
           length;
  };
  EXPECT_NEAR(per_instruction(8), 0.5, 0.05);
  EXPECT_GT(per_instruction(100), 1.5);
}

TEST_F(Registers, AMaskTakesRoomInTheWindowButNoUnit) {
  const auto with_masks = [&](int masks, int length) {
    return cycles_per([&] {
      for (int mask = 0; mask < masks; ++mask) {
        pipeline_.make_mask(&b_);
      }
      for (int link = 0; link < length; ++link) {
        pipeline_.compute(WorkKind::vector_simple, {&a_}, {link == 0 ? nullptr : &a_});
      }
    });
  };
  EXPECT_NEAR(with_masks(1, 1), 0.5, 0.01);
  EXPECT_GT(with_masks(30, 30), 1.5 * with_masks(0, 30));
}

TEST_F(Registers, ABarrierKeepsLoadsBehindStores) {
  const auto copy = [&] {
    pipeline_.load(1, {&a_}, {});
    pipeline_.store(1, {&a_});
  };
  EXPECT_NEAR(cycles_per(copy), 1.5, 0.01);
  EXPECT_GT(cycles_per([&] {
              copy();
              pipeline_.order_after_stores();
            }),
            16);
}

}  // namespace
}  // namespace shmsim
