#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/tools/report/tuning/scene.h"

namespace shmsim::test {
namespace {

class Compare : public testing::Test {
 protected:
  Result compare(Words options = {}) {
    options.insert(options.end(),
                   {"--compare", before.write(folder / "old"), after.write(folder / "new")});
    return run_report(options);
  }

  const TemporaryDirectory folder;
  Scene before;
  Scene after;
};

TEST_F(Compare, SaysWhichKernelsAndPipesChanged) {
  before.simple_launch("gains", {"load"}, 0, 4000);
  before.simple_launch("loses", {"load"}, 4000, 5000);
  before.simple_launch("stays", {"load"}, 5000, 5500);
  after.simple_launch("stays", {"load"}, 0, 500);
  after.simple_launch("gains", {"load"}, 500, 1500);
  after.simple_launch("gains", {"load"}, 1500, 2500);
  after.launch("loses", 1, 2500, 4000);
  after.block("loses", vector_core(0), 0, 2500, 4000);
  const Result result = compare();
  expect_lines(result,
               {" gains 1 -> 2 4.00 us 1.00 us -3.00 us faster, 4.00 times as fast aiv_mte2\n"
                " loses 1 1.00 us 1.50 us +500 ns slower, 1.50 times as long aiv_mte2 -> "
                "aiv_scalar\n"
                " stays 1 500 ns 500 ns the same aiv_mte2",
                " aiv_mte2_time(us) 4.000 1.000 -3.000", " aiv_scalar_ratio 0.000 1.000 +1.000"});
  EXPECT_FALSE(contains(result.out, "What changed in stays")) << result;
  EXPECT_FALSE(contains(compare({"--kernel", "loses"}).out, "gains"));
}

TEST_F(Compare, FollowsAKernelToItsNewName) {
  before.simple_launch("tile<128>", {"load"}, 0, 200);
  before.simple_launch("first", {"load"}, 200, 500);
  after.simple_launch("second", {"load"}, 0, 100);
  after.simple_launch("tile<256>", {"load"}, 100, 200);
  expect_lines(compare(),
               {"What changed in tile<128> -> tile<256>", "What changed in first -> second"});
}

TEST_F(Compare, DoesNotGuessAmongSeveralNewNames) {
  before.simple_launch("a", {"load"}, 0, 200);
  before.simple_launch("b", {"load"}, 200, 300);
  after.simple_launch("c", {"load"}, 0, 100);
  after.simple_launch("d", {"load"}, 100, 300);
  expect_lines(compare(),
               {" a 1 200 ns - -200 ns gone aiv_mte2", " d 1 - 200 ns +200 ns new aiv_mte2"});
}

TEST_F(Compare, FollowsALineThatMovedOrWasEdited) {
  const Scene::Core core = vector_core(0);
  before.work(core, wire::PIPE_MTE2, {"DataCopy", 10, "DataCopy(a, x, n);"}, 0, 100);
  before.work(core, wire::PIPE_MTE2, {"DataCopy", 11, "DataCopy(b, y, n);"}, 100, 400);
  before.work(core, wire::PIPE_V, {"Add", 12, "Add(c, a, b, 64);"}, 400, 900);
  before.work(core, wire::PIPE_V, {"Exp", 13, "Exp(c, c, n);"}, 900, 920);
  before.wait(core, wire::PIPE_S, {"SyncAll", 14, "SyncAll();"}, 0, 700, vector_core(1));
  after.work(core, wire::PIPE_V, {"Duplicate", 10, "Duplicate(c, 0, n);"}, 0, 30);
  after.work(core, wire::PIPE_MTE2, {"DataCopy", 11, "  DataCopy(a, x, n);"}, 0, 100);
  after.work(core, wire::PIPE_MTE2, {"DataCopy", 12, "DataCopy(b, y, n);"}, 100, 200);
  after.work(core, wire::PIPE_V, {"Add", 13, "Add(c, a, b, 128);"}, 200, 300);
  after.wait(core, wire::PIPE_S, {"SyncAll", 14, "SyncAll();"}, 0, 100, vector_core(1));
  const Result result = compare();
  expect_lines(result, {" k.cpp:14 - 100 ns -600 ns SyncAll();\n"
                        " k.cpp:12 -> k.cpp:13 100 ns -400 ns - Add(c, a, b, 128);\n"
                        " k.cpp:11 -> k.cpp:12 100 ns -200 ns - DataCopy(b, y, n);\n"
                        " k.cpp:10 (new) 30.0 ns +30.0 ns - Duplicate(c, 0, n);\n"
                        " k.cpp:13 (gone) - -20.0 ns - Exp(c, c, n);"});
  EXPECT_FALSE(contains(result.out, "DataCopy(a")) << result;
}

TEST_F(Compare, FollowsAnEditedLineIntoARenamedFunction) {
  before.work(vector_core(0), wire::PIPE_V, {"Add", 5, "Add(c, a, b, 64);", "naive"}, 0, 500);
  after.work(vector_core(0), wire::PIPE_V, {"Add", 9, "Add(c, a, b, n);", "tiled"}, 0, 200);
  expect_lines(compare(), {" k.cpp:5 -> k.cpp:9 200 ns -300 ns - Add(c, a, b, n);"});
}

TEST_F(Compare, ALineThatIsSharedOutOrOverlappedGetsFaster) {
  const Scene::Line load{"load", 1, "load();"};
  before.work(vector_core(0), wire::PIPE_MTE2, load, 0, 800);
  for (const std::uint32_t core : {0, 1}) {
    after.work(vector_core(core), wire::PIPE_MTE2, load, 0, 400);
    after.work(vector_core(core), wire::PIPE_MTE2, load, 100, 500);
  }
  expect_lines(compare(), {" k.cpp:1 500 ns -300 ns - load();"});
}

TEST_F(Compare, TheStepsOfARunShareItsTime) {
  after.work(vector_core(0), wire::PIPE_V, {"threads", 1}, 0, 400).set_kind(wire::Event::ACCESSES);
  after.tally(vector_core(0), wire::PIPE_V, {"load", 2, "v = x[i];"}, 30'000);
  after.tally(vector_core(0), wire::PIPE_V, {"store", 3, "y[i] = v;"}, 10'000);
  expect_lines(compare(), {" k.cpp:2 (new) 300 ns +300 ns - v = x[i];",
                           " k.cpp:3 (new) 100 ns +100 ns - y[i] = v;"});
}

TEST_F(Compare, NeedsTwoTracesAndDestroysNeither) {
  const std::string trace = before.write(folder / "old");
  expect_end(run_report({"--compare", trace}), 2, "two traces are needed");
  expect_end(run_report({trace, trace, "--compare"}), 2, "--compare");
  expect_end(run_report({"--compare", folder / "absent", trace, "--csv", folder / "out"}), 1,
             "absent' cannot be opened");
  EXPECT_EQ(names_in(folder.path()), Words{"old"});
  expect_end(compare({"--csv", trace}), 2, "would be lost");
}

TEST(StoredTrace, ComparesWithItself) {
  const std::string trace = source_path("tests/tools/report/version1.trace");
  expect_lines(run_report({"--compare", trace, trace}),
               {" relay 2 10.3 us 10.3 us the same latency", "takes longest: none"});
}

}  // namespace
}  // namespace shmsim::test
