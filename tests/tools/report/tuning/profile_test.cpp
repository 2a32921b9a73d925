// The profile of made-up kernels, whose every figure can be worked out by hand.
#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/tools/report/tuning/scene.h"

namespace shmsim::test {
namespace {

class Profile : public testing::Test {
 protected:
  Result summary() { return run_report({scene.write(folder / "trace")}); }
  Words csv() {
    return lines_of(run_report({scene.write(folder / "trace"), "--csv", "/dev/stdout"}).out);
  }

  const TemporaryDirectory folder;
  Scene scene;
};

TEST_F(Profile, CountsEachMomentOfAPipeOnce) {
  const Scene::Core core = vector_core(3);
  scene.launch("add", 1, 0, 1100);
  scene.block("add", core, 0, 100, 1100);
  scene.wait(core, wire::PIPE_S, {"end"}, 150, 1100, core);
  for (const auto& [start, end] : {std::pair(100, 700), std::pair(200, 1000)}) {
    wire::Event& load = scene.work(core, wire::PIPE_MTE2, {"DataCopy", 7}, start, end);
    load.set_amount(start);
    load.set_l2_hit_bytes(25);
    load.set_l2_miss_bytes(75);
  }
  scene.work(core, wire::PIPE_V, {"Add", 8}, 1000, 1030);
  scene.work(core, wire::PIPE_MTE3, {"DataCopy", 9}, 1030, 1100);
  expect_lines(
      summary(),
      {"Profile of add: AI_VECTOR_CORE, 1 launch", "Task Duration(us) 1.100 Block Num 1",
       "aiv_time(us) 1.000 aiv_total_cycles 1000", "aiv_vec_time(us) 0.030 aiv_vec_ratio 0.030",
       "aiv_scalar_time(us) 0.050 aiv_scalar_ratio 0.050",
       "aiv_mte2_time(us) 0.900 aiv_mte2_ratio 0.900",
       "aiv_mte3_time(us) 0.070 aiv_mte3_ratio 0.070", "aiv_total_hit_rate(%) 25.000",
       "Bound by MTE2 (loads), which is busy 90.0% of the cores' time.",
       "100.0% of that is DataCopy at k.cpp:7.", "Its copies move 150 B each, on average.",
       "It uses 1 of the chip's 4 vector cores."});
}

TEST_F(Profile, ACoresTimeIsTheMeanBlockTimesTheWaves) {
  scene.launch("waves", 6, 0, 2000);
  for (int block = 0; block < 6; ++block) {
    const int start = block / 4 * 1000;
    scene.block("waves", vector_core(block % 4), block, start, start + (block == 0 ? 400 : 1000));
  }
  expect_lines(summary(), {"aiv_time(us) 1.800 aiv_total_cycles 5400", "aiv_total_hit_rate(%) N/A",
                           "Bound by the scalar unit, which is busy 100.0% of the cores' time."});
}

TEST_F(Profile, AMixedKernelIsNotBoundByTheSideThatEndsEarly) {
  scene.launch("mix", 1, 0, 1000);
  scene.block("mix", cube_core(0), 0, 0, 1000);
  scene.block("mix", vector_core(0), 0, 0, 10);
  scene.block("mix", vector_core(1), 1, 0, 30);
  scene.wait(cube_core(0), wire::PIPE_S, {"end"}, 0, 1000, cube_core(0));
  scene.work(cube_core(0), wire::PIPE_MTE2, {"load"}, 0, 810);
  scene.work(cube_core(0), wire::PIPE_MTE1, {"load"}, 0, 200);
  scene.work(cube_core(0), wire::PIPE_M, {"Mmad"}, 0, 850);
  scene.work(cube_core(0), wire::PIPE_FIX, {"Fixpipe"}, 850, 1000);
  expect_lines(summary(),
               {"Profile of mix: MIX_AIC, 1 launch", "Mix Block Num 2",
                "aicore_time(us) 1.000 aic_total_cycles 1000",
                "aic_mte1_time(us) 0.200 aic_mte1_ratio 0.200",
                "aic_fixpipe_time(us) 0.150 aic_fixpipe_ratio 0.150",
                "aiv_scalar_time(us) 0.020 aiv_scalar_ratio 1.000",
                "Bound by the cube unit of the cube cores, which is busy 85.0% of the cores' time.",
                "Close behind is MTE2 (loads) of the cube cores, at 81.0%."});
  EXPECT_TRUE(csv().at(1).ends_with(",aic_mac"));
}

TEST_F(Profile, AUnifiedCoreFillsTheColumnsOfBothKinds) {
  const Scene::Core core{wire::UNIFIED_CORE, 0};
  scene.launch("both", 1, 0, 1000);
  scene.block("both", core, 0, 0, 1000);
  scene.wait(core, wire::PIPE_S, {"end"}, 0, 1000, core);
  scene.work(core, wire::PIPE_M, {"Mmad"}, 0, 100);
  scene.work(core, wire::PIPE_V, {"Add"}, 100, 1000);
  expect_lines(summary(), {"Profile of both: AI_CORE, 1 launch", "aic_mac_ratio 0.100",
                           "Bound by the vector unit, which is busy 90.0% of the cores' time."});
}

TEST_F(Profile, AWaitForOthersCountsOnlyWhileNoPipeWorks) {
  const Scene::Core core = vector_core(0);
  scene.launch("late", 1, 0, 1000);
  scene.block("late", core, 0, 0, 1000);
  scene.wait(core, wire::PIPE_S, {"end"}, 100, 1000, core);
  scene.wait(core, wire::PIPE_MTE2, {"CrossCoreWaitFlag", 5}, 0, 900, vector_core(1));
  scene.work(core, wire::PIPE_V, {"Add"}, 300, 500);
  expect_lines(summary(), {"Bound by waiting: cores stand still for other cores, engines or PEs "
                           "60.0% of their time.",
                           "100.0% of that is CrossCoreWaitFlag at k.cpp:5."});
}

TEST_F(Profile, PipesThatTakeTurnsAreBoundByLatency) {
  scene.launch("turns", 2, 0, 1000);
  scene.block("turns", vector_core(0), 0, 0, 1000);
  scene.block("turns", vector_core(1), 1, 0, 0);
  scene.wait(vector_core(0), wire::PIPE_S, {"end"}, 0, 1000, vector_core(0));
  scene.work(vector_core(0), wire::PIPE_MTE2, {"load"}, 0, 400);
  scene.work(vector_core(0), wire::PIPE_MTE3, {"store"}, 400, 1000);
  expect_lines(summary(),
               {"Bound by latency: pipes wait for each other, and the busiest, MTE3 "
                "(stores), works 60.0% of the cores' time.",
                "The work is uneven: the longest block takes 2.0 times a core's share."});
}

// Short blocks all find the first core free, which keeps it busy although the chip is not.
TEST_F(Profile, ManyShortBlocksAreBoundByTheLaunch) {
  scene.launch("short", 8, 0, 800);
  for (int block = 0; block < 8; ++block) {
    scene.block("short", vector_core(0), block, 100 * block, 100 * block + 90);
  }
  expect_lines(summary(),
               {"Bound by its launch: 77.5% of the task goes to starting it and its blocks."});
}

TEST_F(Profile, LaunchesThatOverlapKeepTheirOwnBlocks) {
  scene.launch("twin", 1, 0, 1000, 0);
  scene.launch("twin", 1, 50, 400, 1);
  scene.block("twin", vector_core(0), 0, 100, 1000);
  scene.block("twin", vector_core(1), 0, 150, 400);
  const Words rows = csv();
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_TRUE(rows[1].starts_with("N/A,0,0,twin,AI_VECTOR_CORE,0.000,1.000,1,0,")) << rows[1];
  EXPECT_TRUE(contains(rows[1], ",0.900,900,")) << rows[1];
  EXPECT_TRUE(rows[2].starts_with("N/A,0,1,twin,AI_VECTOR_CORE,0.050,0.350,1,0,")) << rows[2];
  EXPECT_TRUE(contains(rows[2], ",0.250,250,")) << rows[2];
  expect_lines(summary(), {"the mean of 2 launches", "aiv_time(us) 0.575 aiv_total_cycles 575"});
}

TEST_F(Profile, ANameStaysTextInASpreadsheet) {
  scene.launch("=HYPERLINK(\"x\",1)", 1, 0, 10);
  scene.launch("@k", 1, 10, 20);
  const Words rows = csv();
  EXPECT_TRUE(contains(rows.at(1), R"x(,"'=HYPERLINK(""x"",1)",)x")) << rows[1];
  EXPECT_TRUE(contains(rows.at(2), ",'@k,")) << rows[2];
}

}  // namespace
}  // namespace shmsim::test
