#include <fmt/core.h>

#include "device/base/abridged.h"
#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result overtake(int launches_before, const Words& options) {
  return run_job(
      2, scenario("device/findings/launches", {"overtake", std::to_string(launches_before)}),
      options);
}

TEST(Launches, EachAccessNamesItsOwnWithTheKernelsArguments) {
  const std::string file = "tests/device/findings/launches.cpp";
  for (const int before : {0, 9000}) {
    const Result result = overtake(before, {"--check"});
    EXPECT_TRUE(says(result, {marked_line(file, "reader"),
                              fmt::format("read of PE 1 core 0 is in launch {},", before + 1),
                              "'steps::step<steps::Side::reader, int>'"}));
    EXPECT_TRUE(says(result, {marked_line(file, "writer"),
                              fmt::format("write of PE 0 core 0 is in launch {},", before + 2),
                              "'steps::step<steps::Side::writer, std::pair<...>>'"}));
  }
}

TEST(Launches, ASuppressionNeedNotSpellTheArguments) {
  const TemporaryDirectory folder;
  for (const char* name : {"step", "steps::step", "*step<*reader, int>"}) {
    const std::string rule = fmt::format("race function=\"{}\"\n", name);
    EXPECT_EQ(overtake(0, {"--check", "--suppressions", folder.write("rules", rule)}).status, 0)
        << name;
  }
}

TEST(Launches, AReportCanShowOneKernel) {
  const TemporaryDirectory folder;
  ASSERT_EQ(overtake(3, {"--trace", folder / "trace"}).status, 0);
  const auto report = [&](const std::string& kernel) {
    return run({{build_path("bin/shmsim"), "report", folder / "trace", "--kernel", kernel,
                 "--output", folder / "out"}});
  };
  const std::string writer = report("step<*writer*").out;
  EXPECT_TRUE(contains(writer, "2 launches")) << writer;
  EXPECT_TRUE(contains(writer, "aclshmem_int32_p")) << writer;
  for (const char* other : {"aclshmem_int32_g", "idle", "aclrtMemset", "aclshmem_barrier_all"}) {
    EXPECT_FALSE(contains(writer, other)) << other << writer;
  }
  EXPECT_TRUE(contains(report("step").out, "4 launches"));
  const Result unknown = report("stop");
  EXPECT_EQ(unknown.status, 1);
  EXPECT_TRUE(says(unknown, {"has no kernel 'stop'", "idle; steps::step<"}));
}

TEST(Abridged, DropsTheInnermostArgumentsFirst) {
  const std::string filler(100, 'x');
  EXPECT_EQ(abridged("a<b<c>>::f"), "a<b<c>>::f");
  EXPECT_EQ(abridged("a<b<" + filler + ">, 3>::f"), "a<b<...>, 3>::f");
  EXPECT_EQ(abridged("a<" + filler + ">::operator<<"), "a<...>::operator<<");
  EXPECT_EQ(abridged(filler + filler), filler + filler);
}

}  // namespace
}  // namespace shmsim::test
